import type { Vector } from '../../base/vec.js';
import type { Colour } from './colours.js';

/** A point, or an agent, which the mark then follows. */
export type Spot =
  Vector | { readonly id: number; readonly kind: string; readonly position: Vector };

/** Something to draw under the agents. Lengths are in the world's units, except for `width`. */
export type Mark<P = Spot> = {
  /** What the legend calls it. */
  name?: string;
  colour?: Colour;
  /** The opacity of the inside, from 0 (the default) to 1. */
  fill?: number;
  /** The width of the outline in pixels. The default is 1.5. */
  width?: number;
  dashed?: boolean;
  opacity?: number;
} & (
  | { line: readonly P[]; thickness?: number }
  | { polygon: readonly P[]; holes?: readonly (readonly P[])[] }
  | { circle: P; radius: number }
  | { text: string; at: P; size?: number }
);

/** `mark`, with each of its points changed. */
export function mapSpots<P>(mark: Mark, change: (spot: Spot) => P): Mark<P> {
  if ('line' in mark) return { ...mark, line: mark.line.map(change) };
  if ('polygon' in mark) {
    const { holes, ...rest } = mark;
    const cut = holes && { holes: holes.map((hole) => hole.map(change)) };
    return { ...rest, polygon: mark.polygon.map(change), ...cut };
  }
  if ('circle' in mark) return { ...mark, circle: change(mark.circle) };
  return { ...mark, at: change(mark.at) };
}
