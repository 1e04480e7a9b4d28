import { WeightCheck } from '../../../agents/fsa/weight-check.js';
import { fail } from '../../../base/errors.js';
import { checkAtTickEnd } from '../../../world/internal.js';
import type { Strategy } from '../../strategies.js';

/** Holds one team's weights, in one run, against the states of the machines that its members have. */
export class WeightAudit {
  /** For each strategy that has weights, the states that they name. It is empty once they have passed. */
  #weighed: [strategy: string, states: string[]][];
  readonly #check = new WeightCheck();
  readonly #deciders = new Set<unknown>();
  readonly #kindsSeen = new Set<string>();

  /** `kinds` are those of its members and of its sub-teams' members. */
  constructor(
    private readonly team: string,
    strategies: Readonly<Record<string, Strategy>>,
    private readonly kinds: readonly string[],
  ) {
    this.#weighed = Object.entries(strategies).flatMap(([name, { weights }]) =>
      weights ? [[name, Object.keys(weights)] as [string, string[]]] : [],
    );
  }

  get settled(): boolean {
    return this.#weighed.length === 0;
  }

  /** Notes that a member has had a turn in `follow`. */
  note(member: { readonly kind: string }, follow: unknown): void {
    if (!this.#deciders.has(follow)) this.#check.declare(follow);
    this.#deciders.add(follow);
    this.#check.observe(member);
    if (this.#kindsSeen.has(member.kind)) return;
    this.#kindsSeen.add(member.kind);
    // A later stage of this tick may follow other policies, with machines of their own.
    checkAtTickEnd(() => this.#review());
  }

  /** Throws at a wrong weight. It is strict once each kind of member has had a turn. */
  #review(): void {
    if (this.settled) return;
    const allNoted = this.kinds.every((kind) => this.#kindsSeen.has(kind));
    for (const [strategy, states] of this.#weighed) {
      const state = this.#check.wrong(states, allNoted);
      if (state !== undefined)
        fail(
          `Strategy "${strategy}" of team "${this.team}" weighs "${state}", which is no state of its ` +
            `members' machines. ${this.#check.remedy(state)}`,
        );
    }
    if (allNoted) this.#weighed = [];
  }
}
