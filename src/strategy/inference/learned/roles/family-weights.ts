/**
 * How much to heed each family of tokens. One may predict sightings well and yet say nothing of the
 * strategy, as a walker's place does, and its noise would then drown the others.
 */
import { logSoftmax, margins } from '../numerics/scores.js';

/** A held-out match so far: for each family, each strategy's score. */
export interface FamilyScores {
  readonly scores: readonly (readonly number[])[];
  readonly label: number;
}

const LEVELS = [0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4];
const ROUNDS = 3;
/** The log loss that a family must save to stray from the common weight by a factor of two. */
const STRAYING = 0.5;

/** The weights with the least log loss, by coordinate descent, as shares of the greatest. */
export function familyWeights(trials: readonly FamilyScores[], families: number): number[] {
  const lossOf = (levels: readonly number[]): number => {
    let loss = STRAYING * levels.reduce((sum, level) => sum + Math.max(...levels) - level, 0);
    for (const { scores, label } of trials) {
      const sums = scores[0].map((_, s) =>
        levels.reduce((sum, level, f) => sum + LEVELS[level] * scores[f][s], 0),
      );
      loss -= logSoftmax(margins(sums))[label];
    }
    return loss;
  };
  const bestOf = (levelsAt: (level: number) => number[]): number[] =>
    LEVELS.map((_, level) => levelsAt(level))
      .map((levels) => ({ levels, loss: lossOf(levels) }))
      .reduce((a, b) => (b.loss <= a.loss ? b : a)).levels;
  let levels = bestOf((level) => new Array<number>(families).fill(level));
  for (let turn = 0; turn < ROUNDS * families; turn++)
    levels = bestOf((level) => levels.with(turn % families, level));
  const most = LEVELS[Math.max(...levels)];
  return levels.map((level) => (most > 0 ? LEVELS[level] / most : 1));
}
