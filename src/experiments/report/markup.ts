import { asText } from '../../base/files/to-json.js';

/** Markup in which every inserted value stays text, unless it is markup itself. */
export class Markup {
  constructor(readonly text: string) {}
}

/** A template tag for HTML and SVG. It joins lists, and leaves out `undefined` and `false`. */
export const markup = (parts: TemplateStringsArray, ...values: unknown[]): Markup =>
  new Markup(String.raw({ raw: parts }, ...values.map(render)));

/** A short number as it is. A longer one to four significant digits, or to the nearest unit. */
export function figure(value: number): string {
  if (Number.isNaN(value)) return '–';
  if (String(value).length <= 7) return String(value);
  const size = Math.abs(value);
  return String(size >= 1e4 && size < 1e15 ? Math.round(value) : Number(value.toPrecision(4)));
}

function render(value: unknown): string {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(render).join('');
  if (value === undefined || value === false) return '';
  return asText(value)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/\p{Cc}/gu, ' ');
}
