/** Markup in which every inserted value stays text, unless it is markup itself. */
export class Markup {
  constructor(readonly text: string) {}
}

export const markup = (parts: TemplateStringsArray, ...values: unknown[]): Markup =>
  new Markup(String.raw({ raw: parts }, ...values.map(render)));

/** Four significant digits, but every digit before the point. */
export function figure(value: number): string {
  if (Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  return String(size >= 1e4 && size < 1e15 ? Math.round(value) : Number(value.toPrecision(4)));
}

function render(value: unknown): string {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(render).join('');
  if (value === undefined || value === false) return '';
  return String(value as string)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/\p{Cc}/gu, ' ');
}
