/** A move is a state, the next state that was seen, and the ticks between them, packed in one number. */

/** The most states in a library, with those that are met in play. */
export const MAX_STATES = 4096;

/** A sighting after a longer gap than this counts as a first one. */
export const MAX_GAP = 1000;

/** Packs a move. */
export const moveOf = (from: number, to: number, gap: number): number =>
  (gap * MAX_STATES + from) * MAX_STATES + to;

/** Unpacks a move. */
export const partsOf = (move: number): { from: number; to: number; gap: number } => ({
  from: Math.floor(move / MAX_STATES) % MAX_STATES,
  to: move % MAX_STATES,
  gap: Math.floor(move / (MAX_STATES * MAX_STATES)),
});

/** Whether two sightings make a move: both have states, and the gap is short enough. */
export const isMove = (from: number, to: number, gap: number): boolean =>
  from >= 0 && to >= 0 && gap <= MAX_GAP;

/** A move between two states in words, as evidence gives it. */
export const describeMove = (from: string, to: string): string =>
  from === to ? `staying in ${to}` : `going from ${from} to ${to}`;
