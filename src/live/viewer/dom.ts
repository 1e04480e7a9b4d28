/** The page is built only through these, so text from a model can never become markup. */
import { clamp } from '../../base/math.js';
import type { Colour } from '../view/colours.js';
import { cssColour } from './theme.js';

export type Child = Node | string | false | null | undefined | readonly Child[];

/** @example h('button.primary', { onclick }, 'Play') */
export function h<T extends keyof HTMLElementTagNameMap>(
  selector: T | `${T}.${string}`,
  properties: Partial<HTMLElementTagNameMap[T]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const [tag, ...classes] = selector.split('.');
  const element = Object.assign(document.createElement(tag as T), properties);
  element.classList.add(...classes);
  return fill(element, children);
}

export function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: Child[]
): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, children);
}

/** Replaces what an element holds. */
export function fill<E extends Element>(element: E, ...children: Child[]): E {
  const flat = (child: Child): (Node | string)[] =>
    Array.isArray(child) ? child.flatMap(flat) : child ? [child as Node | string] : [];
  element.replaceChildren(...flat(children));
  return element;
}

/** Sets an element's text, and leaves the page alone if that is no change. */
export function say(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function tinted<E extends HTMLElement | SVGElement>(element: E, colour: Colour): E {
  element.style.color = cssColour(colour);
  return element;
}

export const swatch = (colour: Colour): HTMLElement => tinted(h('span.swatch'), colour);

/** A labelled bar for a share from 0 to 1. */
export function bar(
  name: Child,
  share: number,
  text: string,
  colour: Colour = 'blue',
): HTMLElement {
  const level = tinted(h('span.level'), colour);
  level.style.width = `${100 * clamp(share, 0, 1)}%`;
  return h(
    'div.bar',
    {},
    h('span.name', {}, name),
    h('span.track', {}, level),
    h('span.value', {}, text),
  );
}

export const panel = (title: string, ...children: Child[]): HTMLElement =>
  h('section.panel', { ariaLabel: title }, h('h2', {}, title), children);

export const button = (text: string, onclick: () => void): HTMLButtonElement =>
  h('button', { type: 'button', onclick }, text);

const ICONS = {
  play: 'M8 5v14l11-7z',
  pause: 'M7 5h3.5v14H7zM13.5 5H17v14h-3.5z',
  step: 'M6 6v12l9-6zM16 6h2.5v12H16z',
  back: 'M18 6v12l-9-6zM5.5 6H8v12H5.5z',
  restart: 'M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z',
  theme: 'M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zm0 1.8a6.2 6.2 0 0 1 0 12.4z',
  fit: 'M5 5h5v2H7v3H5zM14 5h5v5h-2V7h-3zM5 14h2v3h3v2H5zM17 14h2v5h-5v-2h3z',
  plus: 'M11 6h2v5h5v2h-5v5h-2v-5H6v-2h5z',
  minus: 'M6 11h12v2H6z',
  left: 'M14.5 6 16 7.4 11.4 12l4.6 4.6-1.5 1.4-6-6z',
  right: 'M9.5 6 8 7.4l4.6 4.6L8 16.6 9.5 18l6-6z',
  trail: 'M16.5 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM11.8 10.4l1.8 1.8L5 19.6l-.6-.6z',
  image: 'M11 4h2v7.2l2.6-2.6L17 10l-5 5-5-5 1.4-1.4 2.6 2.6zM5 17h14v2H5z',
  close:
    'M7.4 6 6 7.4l4.6 4.6L6 16.6 7.4 18l4.6-4.6 4.6 4.6 1.4-1.4-4.6-4.6L18 7.4 16.6 6 12 10.6z',
};

export const icon = (name: keyof typeof ICONS): SVGElement =>
  svg(
    'svg',
    { viewBox: '0 0 24 24', 'aria-hidden': 'true' },
    svg('path', { d: ICONS[name], 'fill-rule': 'evenodd' }),
  );

export const iconButton = (
  name: keyof typeof ICONS,
  label: string,
  onclick: () => void,
): HTMLButtonElement =>
  h('button.icon', { type: 'button', ariaLabel: label, title: label, onclick }, icon(name));

/** `captureSeconds` and `capture-seconds` as `capture seconds`. */
export const words = (name: string): string =>
  name.replace(/([a-z\d])([A-Z])/g, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`);
