import type { FactRelation } from './relation.js';
import { OPS, type RuleStep } from './step.js';

/** A range that some fact of one type must lie in, for a rule to match. */
interface RequiredRange {
  readonly relation: FactRelation;
  readonly low: number;
  readonly high: number;
}

/**
 * Passes over rules that plainly cannot match: those that need a type with no facts, or a number
 * outside the range of its type. Most rules fail in this way in most cycles, and this is cheaper than a search.
 */
export class RulePrefilter {
  readonly #ranges: RequiredRange[] = [];
  /** Where each rule's ranges begin, and then where the last one's end. */
  readonly #starts = [0];

  constructor(rules: readonly (readonly RuleStep[])[]) {
    for (const steps of rules) {
      const needs = steps.filter(
        ({ negated, relation }) => !negated && relation.type.origin !== 'self',
      );
      this.#starts.push(this.#ranges.push(...needs.map(requiredRange)));
    }
  }

  /** The rank of the first rule from `rank` on that might match, or −1. */
  next(rank: number): number {
    const ranges = this.#ranges;
    const starts = this.#starts;
    for (let i = starts[rank]; rank < starts.length - 1; rank++) {
      // The processor cannot predict which range stops a rule, so this uses arithmetic and no branch.
      let misses = 0;
      for (const end = starts[rank + 1]; i < end; i++) {
        const { relation, low, high } = ranges[i];
        misses |=
          +(relation.least > high) | +(relation.greatest < low) | +(relation.facts.length === 0);
      }
      if (misses === 0) return rank;
    }
    return -1;
  }
}

function requiredRange({ relation, checks, values }: RuleStep): RequiredRange {
  let [low, high] = [-Infinity, Infinity];
  for (const { op, slot, place } of checks) {
    // No cycle has run yet, so only constants and parameters have values.
    const limit = values[place];
    if (slot !== undefined || typeof limit !== 'number') continue;
    if (op === OPS.above || op === OPS.atLeast || op === OPS.equal) low = Math.max(low, limit);
    if (op === OPS.below || op === OPS.atMost || op === OPS.equal) high = Math.min(high, limit);
  }
  return { relation, low, high };
}
