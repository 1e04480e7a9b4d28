/**
 * Lazy matching, after the LEAPS algorithm. An agent's facts are new in each tick and its first action ends the cycle, so a
 * Rete network of stored matches would be built only to be thrown away. Instead each rule keeps a stack
 * of searches: one over the facts that the cycle began with, and one for each later change that
 * could give it a match. A search stops at its first match, and can go on from there.
 */
import { newestBy, type Fact } from './relation.js';
import { OPS, RuleStep } from './step.js';

/** The search for the matches that one change made possible. */
export interface MatchSearch {
  readonly steps: readonly RuleStep[];
  /** The fact that was asserted or retracted, and the step that it concerns. */
  readonly seed: Fact | undefined;
  readonly seedAt: number;
  /** Takes the variables that the seed fixes, so that earlier steps can use an index. */
  readonly prelude: RuleStep | undefined;
  readonly time: number;
  /** The match that it stopped at. */
  last: readonly Fact[] | undefined;
}

/** Gives the matches of one rule, each once, the most recent first. */
export class RuleMatcher {
  /** The fact at each step of the latest match. A negated step has none. */
  readonly matched: Fact[] = [];
  /** The search that found the latest match. */
  search: MatchSearch;
  readonly #opening: MatchSearch;
  readonly #later: MatchSearch[] = [];
  readonly #plans: Pick<MatchSearch, 'steps' | 'prelude'>[];
  /** The last cycle in which the opening search ran out. */
  #spentIn = 0;
  /** The matches given so far, if a retraction could bring one back. */
  #given: Set<string> | undefined;

  constructor(readonly steps: readonly RuleStep[]) {
    const unseeded = { seed: undefined, seedAt: -1, prelude: undefined };
    this.search = this.#opening = { steps, ...unseeded, time: 0, last: undefined };
    this.#plans = steps.map((_, at) => planFrom(steps, at));
  }

  /** Makes it remember its matches, since a retraction can unblock one that it gave before. */
  guardAgainstRepeats(): void {
    this.#given = new Set();
  }

  reset(): void {
    this.#opening.last = undefined;
    while (this.#later.length > 0) this.#later.pop();
    if (this.#given?.size) this.#given.clear();
  }

  /** Notes a fact that was asserted for the step `seedAt`, or retracted if that step is negated. */
  notice(seed: Fact, seedAt: number, time: number): void {
    const { steps, prelude } = this.#plans[seedAt];
    this.#later.push({ steps, seed, seedAt, prelude, time, last: undefined });
  }

  /** Finds the next match, and leaves its variables bound. */
  next(cycle: number): boolean {
    for (const later = this.#later; later.length > 0; later.pop()) {
      const search = later[later.length - 1];
      const { seed, prelude } = search as { seed: Fact; prelude: RuleStep };
      if ((seed.alive || prelude.negated) && prelude.fits(seed.value) && this.#go(search))
        return true;
    }
    if (this.#spentIn === cycle) return false;
    if (this.#go(this.#opening)) return true;
    this.#spentIn = cycle;
    return false;
  }

  /** Marks the latest match, so that the search goes on from it. */
  keepPlace(): void {
    this.search.last = this.matched.slice();
    this.#given?.add(this.#key());
  }

  #go(search: MatchSearch): boolean {
    if (!this.#solve(search, 0, search.last)) return false;
    this.search = search;
    return true;
  }

  /** `last` is given for as long as the search is retracing the match that it stopped at. */
  #solve(search: MatchSearch, at: number, last: MatchSearch['last']): boolean {
    const { steps, seed, seedAt } = search;
    if (at === steps.length) return !last && !(this.#given?.size && this.#given.has(this.#key()));
    const step = steps[at];
    if (at === seedAt) {
      if (!step.fits((seed as Fact).value)) return false;
      if (!step.negated) this.matched[at] = seed as Fact;
    }
    if (step.negated) return !step.fitsAny() && this.#solve(search, at + 1, last);
    if (at === seedAt) return this.#solve(search, at + 1, last);

    const facts = step.candidates();
    // A match that holds the seed twice belongs to the search for the earlier of the two steps.
    const horizon = last ? last[at].born : at < seedAt ? search.time - 1 : search.time;
    for (let i = newestBy(facts, horizon); i >= 0; i--) {
      const fact = facts[i];
      if (!step.fits(fact.value)) continue;
      this.matched[at] = fact;
      if (this.#solve(search, at + 1, last && last[at] === fact ? last : undefined)) return true;
    }
    return false;
  }

  #key(): string {
    return this.matched.map(({ born }) => born).join();
  }
}

/** The steps as they run when the fact for `steps[at]` is known first. */
function planFrom(steps: readonly RuleStep[], at: number): Pick<MatchSearch, 'steps' | 'prelude'> {
  const { relation, checks, negated, values } = steps[at];
  const earlier = steps.slice(0, at);
  const variables = earlier.flatMap((step) => step.checks).filter(({ op }) => op === OPS.bind);
  const joins = checks.filter(
    ({ op, place }) => op === OPS.equal && variables.some((bound) => bound.place === place),
  );
  const known = new Set(joins.map(({ place }) => place));
  const joining = ({ relation, checks, negated }: RuleStep): RuleStep => {
    const tests = checks.map((check) =>
      check.op === OPS.bind && known.has(check.place) ? { ...check, op: OPS.equal } : check,
    );
    return new RuleStep(relation, tests, negated, values);
  };
  const binds = joins.map((check) => ({ ...check, op: OPS.bind }));
  return {
    steps: [...earlier.map(joining), ...steps.slice(at)],
    prelude: new RuleStep(relation, binds, negated, values),
  };
}
