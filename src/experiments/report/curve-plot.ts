import { PALETTE } from '../recording/formats/palette.js';
import { BOTTOM, frame, LEFT, linear, RIGHT, topBelow } from './axes.js';
import { markup, type Markup } from './markup.js';

export interface CurvePoint {
  readonly x: number;
  readonly y: number;
  /** The edges of a band. */
  readonly low?: number;
  readonly high?: number;
}

/** A named line, with a band where its points have one. */
export interface Curve {
  readonly name: string;
  readonly points: readonly CurvePoint[];
  /** Whether to draw each point, in place of a line through them. */
  readonly dots?: boolean;
}

const MAX_POINTS = 500;

/** Curves with bands, as an SVG picture that stands alone. */
export function curvePlot(across: string, up: string, curves: readonly Curve[], note = ''): Markup {
  const shown = curves.map(({ points }) => thinned(points.filter(({ y }) => Number.isFinite(y))));
  const all = shown.flat();
  const names = curves.map(({ name }) => name);
  const x = linear(
    all.map((point) => point.x),
    LEFT,
    RIGHT,
  );
  const heights = all.flatMap(({ y, low = y, high = y }) => [y, low, high]);
  const y = linear(heights, BOTTOM, topBelow(names));
  const path = (points: readonly CurvePoint[], key: keyof CurvePoint): string =>
    points.map((point) => `${x.place(point.x)},${y.place(point[key])}`).join(' ');
  const drawn = shown.map((points, i) => {
    const banded = points.filter(({ low = NaN, high = NaN }) => Number.isFinite(high - low));
    const line =
      curves[i].dots || points.length === 1
        ? points.map(
            (point) => markup`<circle cx="${x.place(point.x)}" cy="${y.place(point.y)}" r="2.2"/>`,
          )
        : markup`<polyline fill="none" stroke="${PALETTE[i]}" stroke-width="1.8" points="${path(points, 'y')}"/>`;
    const band = markup`<polygon opacity="0.2" points="${path(banded, 'low')} ${path([...banded].reverse(), 'high')}"/>`;
    return markup`<g fill="${PALETTE[i]}">${banded.length > 0 && band}${line}</g>`;
  });
  return frame({ x, y, across, up, names, note }, drawn);
}

/** At most about 500 of the points, evenly spaced, and always the last. */
export function thinned<T>(points: readonly T[]): T[] {
  const skip = Math.ceil(points.length / MAX_POINTS);
  return points.filter((_, i) => i % skip === 0 || i === points.length - 1);
}
