/**
 * What an agent is to learn. It is plain data, so it can be a command's payload.
 *
 * @example { measure: 'secondsAsIt', target: [25, 45], coefficient: 'speed', effect: 'lowers' }
 */
export interface Goal<N extends string = string, G extends string = string> {
  /** The name of one of the `measures` of the dynamics. */
  readonly measure: G;
  /** The value that the measure should have on average, or the range that it should be in. */
  readonly target: number | readonly [number, number];
  /** What to adjust: a coefficient, or a field of the kind. */
  readonly coefficient: N;
  /** What more of the coefficient does to the measure. */
  readonly effect: 'raises' | 'lowers';
  /** At first, a miss of 10% moves the coefficient by about this × 10%. The default is 0.3. */
  readonly rate?: number;
}
