/** The Okabe-Ito colours, which colour-blind readers can tell apart, in the order they are used. */
export const PALETTE = [
  'blue',
  'orange',
  'green',
  'purple',
  'sky',
  'red',
  'yellow',
  'grey',
] as const;

/** A name from the palette, or `ink` or `paper`, which all follow the theme; or any CSS colour. */
export type Colour = (typeof PALETTE)[number] | 'ink' | 'paper' | (string & {});

/** The least and the greatest value that a colour scale stands for. */
export type ValueRange = readonly [low: number, high: number];

/** `range`, widened to hold every finite one of `values`. */
export function widened([low, high]: ValueRange, values: Float64Array): ValueRange {
  for (const value of values) {
    if (value < low && value > -Infinity) low = value;
    if (value > high && value < Infinity) high = value;
  }
  return [low, high];
}
