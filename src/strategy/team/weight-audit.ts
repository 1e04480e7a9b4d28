import { DECLARE_HIDDEN, WeightCheck } from '../../agents/fsa/weight-check.js';
import { fail, suggest } from '../../base/errors.js';
import type { Strategy } from './strategies.js';

/** Holds one team's weights, in one run, against the states of the machines that its members have. */
export class WeightAudit {
  #checks: [strategy: string, check: WeightCheck][];
  readonly #deciders = new Set<unknown>();
  readonly #kindsSeen = new Set<string>();

  /** `kinds` are those of its members and of its sub-teams' members. */
  constructor(
    private readonly team: string,
    strategies: Readonly<Record<string, Strategy>>,
    private readonly kinds: readonly string[],
  ) {
    this.#checks = Object.entries(strategies).flatMap(([name, { weights }]) =>
      weights ? [[name, new WeightCheck(Object.keys(weights))] as [string, WeightCheck]] : [],
    );
  }

  get settled(): boolean {
    return this.#checks.length === 0;
  }

  /** Notes that a member has had a turn in `follow`, while the team played `strategy`. */
  note(member: { readonly kind: string }, follow: unknown, strategy: string): void {
    const isNew = !this.#deciders.has(follow);
    this.#deciders.add(follow);
    this.#kindsSeen.add(member.kind);
    for (const [name, check] of this.#checks) {
      if (isNew) check.declare(follow);
      check.observe(member, name === strategy);
    }
  }

  /** Throws if the turns so far show a weight to be wrong. */
  review(): void {
    if (this.settled) return;
    const complete = this.kinds.every((kind) => this.#kindsSeen.has(kind));
    for (const [strategy, check] of this.#checks) {
      const state = check.wrong(complete);
      if (state !== undefined)
        fail(
          `Strategy "${strategy}" of team "${this.team}" weighs "${state}", which is no state of its ` +
            `members' machines. ${suggest(state, check.known)} ${DECLARE_HIDDEN}`,
        );
    }
    this.#checks = this.#checks.filter(([, check]) => !check.settled);
  }
}
