import { groups } from '../../../base/groups.js';
import { digest } from '../../../base/hash.js';
import { clamp } from '../../../base/math.js';
import type { Random } from '../../../base/random.js';
import { lineupOf, readStrategy, type Strategy } from '../../../strategy/strategies.js';
import type { TeamOutline } from '../../../strategy/team/team.js';

/** A team of more agents than this is searched by shares, in this many equal parts. */
const PARTS = 20;
/** A weight is halved or doubled, up to this factor from 1. */
const MOST_WEIGHT = 8;

type Factors = Record<string, number>;

/** The strategies that a team could play: a policy for each role, and a weight for each of some states. */
export class StrategySpace {
  /** The policies that each role, or each part of a large team, can have. */
  readonly #roles: TeamOutline['roles'];
  readonly #byShares: boolean;
  readonly #states: readonly string[];

  /** Without `states`, the weights that may change are those that the team's own strategies have. */
  constructor({ strategies, roles, hasSubTeams }: TeamOutline, states?: readonly string[]) {
    const weighed = Object.values(strategies).flatMap(({ weights = {} }) => Object.keys(weights));
    this.#states = states ?? [...new Set(weighed)];
    this.#byShares = roles.length > PARTS && !hasSubTeams;
    this.#roles = this.#byShares ? roles.slice(0, PARTS) : roles;
  }

  /** The same for strategies that give the same orders. */
  keyOf(strategy: Strategy): string {
    return digest(this.#strategy(this.#lineup(strategy), strategy.weights as Factors));
  }

  /** Whether the team could play another team's strategy. */
  allows(strategy: Strategy): boolean {
    const lineup = this.#lineup(strategy);
    const knows = (policy: string): boolean =>
      this.#roles.some((options) => options.includes(policy));
    return (
      strategy.policies.every(knows) &&
      this.#roles.every((options, i) => options.includes(lineup[i]))
    );
  }

  /** Each role copies an earlier one half of the time, since teams of few policies are otherwise rare. */
  draw(random: Random): Strategy {
    const lineup: string[] = [];
    for (const options of this.#roles) {
      const earlier = random.chance(0.5) ? random.pick(lineup) : undefined;
      lineup.push(
        earlier && options.includes(earlier) ? earlier : (random.pick(options) as string),
      );
    }
    const weights = this.#states.map((state) => [state, random.pick([0.25, 0.5, 1, 1, 2, 4])]);
    return this.#strategy(lineup, Object.fromEntries(weights) as Factors);
  }

  /** A strategy that is a change or a few away from `parent`. */
  mutate(parent: Strategy, random: Random): Strategy {
    const lineup = this.#lineup(parent);
    const weights = { ...parent.weights } as Factors;
    do {
      const state = random.chance(0.4) ? random.pick(this.#states) : undefined;
      if (state === undefined) this.#reassign(lineup, random);
      else {
        const changed = (weights[state] ?? 1) * random.pick([0.25, 0.5, 2, 4]);
        weights[state] = clamp(changed, 1 / MOST_WEIGHT, MOST_WEIGHT);
      }
    } while (random.chance(0.4));
    return this.#strategy(lineup, weights);
  }

  /** Gives a role another policy, and at times gives it to all that had the old one. */
  #reassign(lineup: string[], random: Random): void {
    const role = random.int(lineup.length);
    const [from, to] = [lineup[role], random.pick(this.#roles[role]) as string];
    const all = random.chance(0.3);
    this.#roles.forEach((options, i) => {
      if (i === role || (all && lineup[i] === from && options.includes(to))) lineup[i] = to;
    });
  }

  #lineup(strategy: Strategy): string[] {
    return lineupOf(strategy, this.#roles.length);
  }

  #strategy(lineup: string[], factors: Factors = {}): Strategy {
    const weights = Object.entries(factors).filter(([, weight]) => weight !== 1);
    const shares = groups(lineup.toSorted(), String).map((all) => [all[0], all.length / PARTS]);
    const written = {
      ...(this.#byShares
        ? { shares: Object.fromEntries(shares) as Factors }
        : { policies: lineup }),
      ...(weights.length > 0 && { weights: Object.fromEntries(weights) }),
    };
    return readStrategy(written, 'A strategy of the search');
  }
}
