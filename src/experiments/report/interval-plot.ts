import { asText } from '../../base/files/to-json.js';
import { PALETTE } from '../recording/formats/palette.js';
import type { Estimate } from '../statistics/estimates.js';
import {
  bands,
  BOTTOM,
  frame,
  LEFT,
  linear,
  RIGHT,
  round,
  topBelow,
  type PlotAxis,
} from './axes.js';
import { figure, markup, type Markup } from './markup.js';

/** One mean with its interval, at the value `x` of a parameter. */
export interface IntervalMark extends Estimate {
  readonly x: unknown;
  /** Whether any of its runs was cut off. */
  readonly cut: boolean;
}

/** A metric against a parameter, with a series for each colour. */
export interface Chart {
  readonly metric: string;
  readonly parameter: string;
  /** Whether the marks are steps along the parameter, and not a scatter. */
  readonly joined: boolean;
  readonly series: readonly { readonly name: string; readonly marks: readonly IntervalMark[] }[];
}

/** A chart as an SVG picture that stands alone: means, with their confidence intervals. */
export function plot({ metric, parameter, joined, series }: Chart): Markup {
  const marks = series.flatMap((one) => one.marks);
  const names = series.map(({ name }) => name);
  const xs = marks.map(({ x }) => x);
  const numeric = xs.every(Number.isFinite);
  const x = numeric ? linear(xs as number[], LEFT, RIGHT) : bands(xs);
  const y = linear(
    marks.flatMap(({ mean, low, high }) => [mean, low, high]),
    BOTTOM,
    topBelow(names),
  );

  const drawn = series.map((one, i) => {
    const shift = (i - (series.length - 1) / 2) * (numeric ? 3 : 9);
    const across = (mark: IntervalMark): number => round(x.place(mark.x) + shift);
    const shown = one.marks
      .filter(({ mean }) => Number.isFinite(mean))
      .sort((a, b) => across(a) - across(b));
    const line = shown.map((mark) => `${across(mark)},${y.place(mark.mean)}`).join(' ');
    return markup`<g stroke="${PALETTE[i]}" fill="${PALETTE[i]}" stroke-width="1.5">
${joined && numeric && markup`<polyline fill="none" points="${line}"/>`}
${shown.map((mark) => dot(mark, across(mark), y, shown.length > 60 ? 2 : 3.5))}</g>`;
  });
  const note = marks.some(({ cut }) => cut) && ' (hollow: some runs were cut off)';
  return frame({ x, y, across: parameter, up: metric, names, note }, drawn);
}

function dot(
  { x: value, mean, low, high, n, cut }: IntervalMark,
  x: number,
  y: PlotAxis,
  radius: number,
): Markup {
  const bar =
    Number.isFinite(high - low) && markup`<path d="M${x} ${y.place(low)}V${y.place(high)}"/>`;
  const tip = `${asText(value)}: ${figure(mean)} (${figure(low)} to ${figure(high)}), n = ${n}`;
  return markup`${bar}<circle cx="${x}" cy="${y.place(mean)}" r="${radius}"${cut && markup` fill="#fff"`}><title>${tip}</title></circle>`;
}
