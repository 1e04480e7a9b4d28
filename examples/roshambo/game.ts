/** Each move beats the one before it, round the circle. */
export const MOVES = ['R', 'P', 'S'] as const;

/** A move, as its place in `MOVES`. */
export type Move = number;

export interface Round {
  readonly ours: Move;
  readonly theirs: Move;
}

/** How many steps round the circle lead from `b` to `a`. */
export const minus = (a: Move, b: Move): Move => (a - b + 3) % 3;

/** 1 if we won, −1 if we lost, and 0 for a draw. */
export const payoff = ({ ours, theirs }: Round): number => [0, 1, -1][minus(ours, theirs)];
