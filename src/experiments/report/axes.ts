/** The axes, labels and legend that every plot has. */
import { ticks } from 'd3-array';
import { asText } from '../../base/files/to-json.js';
import { PALETTE } from '../recording/formats/palette.js';
import { markup, type Markup } from './markup.js';

const [WIDTH, HEIGHT] = [520, 340];
export const [LEFT, RIGHT, BOTTOM] = [72, WIDTH - 20, HEIGHT - 52];
const MAX_LABELS = 12;
/** About this many round numbers are marked on an axis. */
const TICKS = 5;

/** A scale from values to pixels, with its labelled ticks. */
export interface PlotAxis {
  /** The position of a value, in pixels. */
  readonly place: (value: unknown) => number;
  readonly ticks: readonly { readonly at: number; readonly label: string }[];
}

/** The axes, titles and legend of a plot. */
export interface PlotFrame {
  readonly x: PlotAxis;
  readonly y: PlotAxis;
  /** What the two axes measure. */
  readonly across: string;
  readonly up: string;
  /** The name of each colour. An empty one is left out of the legend. */
  readonly names: readonly string[];
  readonly note?: string | false;
}

/** Where the axes start, under a legend of these names. */
export const topBelow = (names: readonly string[]): number =>
  20 + 18 * Math.ceil(names.filter(Boolean).length / columnsFor(names));

const columnsFor = (names: readonly string[]): number =>
  names.some(({ length }) => length > 30) ? 1 : 2;

/** An SVG picture that stands alone. */
export function frame({ x, y, across, up, names, note }: PlotFrame, drawn: unknown): Markup {
  const [top, columns] = [topBelow(names), columnsFor(names)];
  const legend = names.filter(Boolean).map((name, i) => {
    const [left, line] = [LEFT + (i % columns) * 215, 14 + 18 * Math.floor(i / columns)];
    return markup`<circle cx="${left + 4}" cy="${line}" r="4" fill="${PALETTE[i]}"/><text x="${left + 13}" y="${line + 4}">${clip(name, 60)}</text>`;
  });
  const grid = y.ticks.map(
    ({ at, label }) =>
      markup`<path d="M${LEFT} ${at}H${RIGHT}" stroke="#e4e4e4"/><text x="${LEFT - 8}" y="${at + 4}" text-anchor="end">${label}</text>`,
  );
  const labels = x.ticks.map(
    ({ at, label }) =>
      markup`<path d="M${at} ${BOTTOM}v5" stroke="#777"/><text x="${at}" y="${BOTTOM + 19}" text-anchor="middle">${label}</text>`,
  );
  return markup`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="#222">
<title>${up} against ${across}</title><rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>
${grid}<path d="M${LEFT} ${BOTTOM}H${RIGHT}" stroke="#777"/>${labels}${legend}${drawn}
<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 10}" text-anchor="middle"><tspan font-weight="600">${across}</tspan>${note}</text>
<text transform="translate(16 ${(top + BOTTOM) / 2}) rotate(-90)" text-anchor="middle" font-weight="600">${up}</text>
</svg>`;
}

/** An axis that holds `values`, with a margin, between two positions in pixels. */
export function linear(values: readonly number[], start: number, end: number): PlotAxis {
  const finite = values.filter(Number.isFinite);
  const [least, most] = finite.length > 0 ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
  const margin = Math.max((most - least) * 0.06, Math.abs(most) * 1e-9);
  const pad = least === most ? Math.abs(most) / 10 || 1 : margin;
  const [from, to] = [least - pad, most + pad];
  const place = (value: unknown): number =>
    round(start + (((value as number) - from) / (to - from)) * (end - start));
  // At either end of the doubles' range, the step between ticks would overflow or vanish.
  const marked = to - from > 1e-300 && to - from < Infinity ? ticks(from, to, TICKS) : [];
  return {
    place,
    ticks: marked.map((tick) => ({ at: place(tick), label: String(+tick.toPrecision(12)) })),
  };
}

/** A horizontal axis with a band of equal width for each distinct value. */
export function bands(values: readonly unknown[]): PlotAxis {
  const names = [...new Set(values.map(asText))];
  const width = (RIGHT - LEFT) / names.length;
  const centres = new Map(names.map((name, i) => [name, round(LEFT + (i + 0.5) * width)]));
  const skip = Math.ceil(names.length / MAX_LABELS);
  const labels = [...centres]
    .filter((_, i) => i % skip === 0)
    .map(([name, at]) => ({ at, label: clip(name, Math.floor((width * skip) / 6.5)) }));
  return { place: (value) => centres.get(asText(value)) ?? LEFT, ticks: labels };
}

/** A position in pixels, to one decimal. */
export const round = (value: number): number => Math.round(value * 10) / 10;

/** Text of at most `length` characters, with an ellipsis where it was cut. */
export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;
