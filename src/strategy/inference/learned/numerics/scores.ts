/** Turns a classifier's scores into log probabilities. */
import { exp, log } from '../../../../base/math.js';

/** The log probabilities that are in proportion to the exponentials of `scores`. */
export function logSoftmax(scores: readonly number[]): number[] {
  const best = Math.max(...scores);
  const total = best + log(scores.reduce((sum, score) => sum + exp(score - best), 0));
  return scores.map((score) => score - total);
}

/** How far each score is behind the best. Wide gaps count by their root, as models overstate them. */
export function margins(scores: readonly number[]): number[] {
  const best = Math.max(...scores);
  return scores.map((score) => 2 - 2 * Math.sqrt(1 + best - score));
}
