import { fail, show } from '../../../base/errors.js';
import type { Library, Likelihood } from '../library/library.js';
import { isMove, MAX_STATES, moveOf } from '../moves/move.js';
import type { MoveTracker, Trail } from '../moves/tracker.js';
import type { Sighting } from '../sighting.js';

/** How many moves' worth of trust a new policy puts in the library's average, from each state. */
const CONCENTRATION = 3;
/** The share of that trust which is spread evenly over all states. */
const SURPRISE = 0.1;

/** Weighs one sighting under each policy, and last under a policy that the library lacks. */
export class Likelihoods<S extends Sighting> {
  readonly values: Float64Array;
  readonly #names: string[];
  readonly #functions: [policy: number, likelihood: Likelihood<S>][];
  readonly #background: number | undefined;
  readonly #junk: number;
  readonly #handicap: number;

  constructor(
    { policies, noise = 0, tolerance = 0.1 }: Library<S>,
    private readonly tracker: MoveTracker<S>,
  ) {
    this.#names = Object.keys(policies);
    this.values = new Float64Array(this.#names.length + 1);
    this.#functions = Object.values(policies).flatMap((policy, p) =>
      typeof policy === 'function' ? [[p, policy] as [number, Likelihood<S>]] : [],
    );
    this.#background = this.#functions.find(([, { background }]) => background)?.[1].background;
    this.#handicap = 1 - tolerance;
    // A move has two ends, and junk at either spoils it.
    this.#junk = tracker.discrete ? 1 - (1 - noise) * (1 - noise) : noise;
  }

  /** Fills `values`, or returns false if the sighting is no evidence. */
  weigh(seen: S, state: number, gap: number, before: Trail<S> | undefined): boolean {
    const { values } = this;
    const { discrete, chains } = this.tracker;
    const policies = this.#names.length;
    const states = chains.states.length;
    if (discrete) {
      if (!before || !isMove(before.state, state, gap)) return false;
      if (state >= states || before.state >= states) values.fill(state < states ? 1 / states : 0);
      else {
        const after = chains.after(before.state, gap);
        for (let p = 0; p < policies; p++) values[p] = after[state * policies + p];
      }
    }
    for (const [p, likelihood] of this.#functions) {
      const value = likelihood(seen, before?.last, gap);
      if (value === undefined) return false;
      if (!(value >= 0 && value < Infinity))
        fail(`Policy "${this.#names[p]}" gave the likelihood ${show(value)}. Give 0 or more.`);
      values[p] = value;
    }
    let mean = 0;
    for (let p = 0; p < policies; p++) mean += values[p];
    mean /= policies;
    const background = discrete ? 1 / states : (this.#background ?? mean);
    values[policies] =
      discrete && before
        ? this.#handicap * learnt(before, state, gap, (1 - SURPRISE) * mean + SURPRISE * background)
        : background;
    const junk = this.#junk;
    if (junk > 0) for (let p = 0; p <= policies; p++) values[p] += junk * (background - values[p]);
    return true;
  }
}

/** The chance of a move by the agent's own record: a Dirichlet posterior about `prior`. */
function learnt({ moves, state: from }: Trail, to: number, gap: number, prior: number): number {
  const first = moveOf(from, 0, gap);
  let [left, arrived] = [0, 0];
  for (let i = 0; i < moves.length; i++) {
    const offset = moves[i] - first;
    left += +(offset >= 0) & +(offset < MAX_STATES);
    arrived += +(offset === to);
  }
  return (arrived + CONCENTRATION * prior) / (left + CONCENTRATION);
}
