import { fromEvent, merge, Subject, type Observable } from 'rxjs';
import { PALETTE, type Colour } from '../view/colours.js';

const OWN = new Set<string>([...PALETTE, 'ink', 'paper', 'page', 'faint', 'rule', 'solid']);
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const toggled = new Subject<void>();
const resolved = new Map<Colour, string>();
const pixels = new Map<Colour, number>();
const root = document.documentElement;
const probe = document.createElement('canvas');
const sampler = new OffscreenCanvas(1, 1).getContext('2d', {
  willReadFrequently: true,
}) as OffscreenCanvasRenderingContext2D;

/** Emits when the page turns light or dark, so that canvases can be drawn again. */
export const themeChange$: Observable<unknown> = merge(toggled, fromEvent(prefersDark, 'change'));
themeChange$.subscribe(() => [resolved, pixels].forEach((cache) => cache.clear()));
root.style.colorScheme = localStorage.getItem('pincer-theme') ?? '';

export function toggleTheme(): void {
  const dark = root.style.colorScheme ? root.style.colorScheme === 'dark' : prefersDark.matches;
  localStorage.setItem('pincer-theme', (root.style.colorScheme = dark ? 'light' : 'dark'));
  toggled.next();
}

export const cssColour = (colour: Colour): string =>
  OWN.has(colour) ? `var(--${colour})` : colour;

/** A colour as a canvas takes it, in the present theme. */
export function paint(colour: Colour): string {
  if (!OWN.has(colour)) return colour;
  if (!resolved.has(colour)) {
    probe.style.color = cssColour(colour);
    resolved.set(colour, getComputedStyle(root.appendChild(probe)).color);
    probe.remove();
  }
  return resolved.get(colour) as string;
}

/** A colour as a pixel of an `ImageData`. */
export function pixelOf(colour: Colour): number {
  if (!pixels.has(colour)) {
    sampler.fillStyle = paint(colour);
    sampler.clearRect(0, 0, 1, 1);
    sampler.fillRect(0, 0, 1, 1);
    pixels.set(colour, new Uint32Array(sampler.getImageData(0, 0, 1, 1).data.buffer)[0]);
  }
  return pixels.get(colour) as number;
}
