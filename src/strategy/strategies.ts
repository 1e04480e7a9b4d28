import { checkWeights, type Weights } from '../agents/fsa/weighted.js';
import { equal } from '../base/equal.js';
import { checkKeys, fail, inRange, show } from '../base/errors.js';
import { sum } from '../base/lists.js';
import { immutable, isRecord } from '../base/plain.js';
import { checkName } from '../world/kind.js';

/** How much of a team follows each policy. Only the ratios matter. */
export type Shares<P extends string = string> = { readonly [Policy in P]?: number };

/** A way for a team to play, which `team()` carries out and `library()` recognises. */
export interface Strategy<P extends string = string> {
  /** A policy for each role, the most important first. In a larger team the list repeats. */
  readonly policies: readonly P[];
  /** In place of roles. `policies` is then just the list of their names. */
  readonly shares?: Shares<P>;
  /** Factors for the chances of the states of the members' machines. */
  readonly weights?: Weights;
}

/**
 * A strategy as it may be written. A bare list stands for `{ policies }`. The policies that shares
 * name are `Q`, since TypeScript would not infer them together with those of a list.
 */
export type WrittenStrategy<P extends string = string, Q extends string = P> =
  readonly P[] | Strategy<P> | { readonly shares: Shares<Q>; readonly weights?: Weights };

/** Strategies by name, as data. */
export type Strategies<
  S extends string = string,
  P extends string = string,
  Q extends string = P,
> = Readonly<Record<S, WrittenStrategy<P, Q>>>;

/** A checked, frozen copy of `given`, with every strategy in full. */
export function readStrategies<S extends string, P extends string>(
  given: Strategies<S, P>,
  what: string,
): Readonly<Record<S, Strategy<P>>> {
  if (!isRecord(given) || Object.keys(given).length === 0)
    fail(`${what} needs strategies, such as { rush: ['runner', 'runner', 'anchor'] }.`);
  const entries = Object.entries<WrittenStrategy<P>>(given).map(([name, written]) => {
    checkName(name, 'A strategy');
    const place = `Strategy "${name}" of ${what}`;
    const strategy = readStrategy(written, place);
    for (const policy of strategy.policies) checkName(policy, `Each policy of ${place}`);
    return [name, strategy];
  });
  return immutable(Object.fromEntries(entries) as unknown) as Record<S, Strategy<P>>;
}

/** One strategy, checked and in full. */
export function readStrategy<P extends string>(
  written: WrittenStrategy<P>,
  place: string,
): Strategy<P> {
  const strategy = (isRecord(written) ? written : { policies: written }) as Strategy<P>;
  checkKeys(strategy, ['policies', 'shares', 'weights'], place);
  const { shares, weights = {} } = strategy;
  const sharers = shares === undefined ? undefined : readShares(shares, `shares of ${place}`);
  const { policies = sharers as P[] } = strategy;
  if (!Array.isArray(policies) || policies.length === 0)
    fail(`${place} needs a list of policies, one for each role, or their shares.`);
  if (sharers && !equal(policies, sharers))
    fail(`${place} has both policies and shares. Keep one.`);
  checkWeights(weights, undefined, place);
  return { ...strategy, policies };
}

/** Checks that `shares` are numbers by name, of which some are above 0, and gives the names. */
export function readShares(shares: Shares, what: string): string[] {
  if (!isRecord(shares))
    fail(`The ${what} must be numbers by name, such as { a: 0.7, b: 0.3 }, not ${show(shares)}.`);
  const amounts = Object.entries(shares).map(([name, share]) =>
    inRange(share as number, `"${name}" in the ${what}`, 0, 1e300),
  );
  if (sum(amounts) === 0) fail(`The ${what} add up to 0. Make one of them more.`);
  return Object.keys(shares);
}

/**
 * The policy of each of `size` roles. A list repeats. Shares are apportioned by Sainte-Laguë's
 * method, under which the first roles are in proportion too, however many they are.
 */
export function lineupOf<P extends string>({ policies, shares }: Strategy<P>, size: number): P[] {
  if (!shares) return Array.from({ length: size }, (_, role) => policies[role % policies.length]);
  const amounts = policies.map((policy) => shares[policy] as number);
  const divisors = policies.map(() => 1);
  return Array.from({ length: size }, () => {
    let next = 0;
    for (let p = 1; p < policies.length; p++)
      if (amounts[p] / divisors[p] > amounts[next] / divisors[next]) next = p;
    divisors[next] += 2;
    return policies[next];
  });
}

/** The part of a team that follows each policy of a strategy. */
export function sharesOf({ policies, shares }: Strategy): Map<string, number> {
  const amounts = policies.map((policy) => shares?.[policy] ?? 1);
  const total = sum(amounts);
  const parts = new Map<string, number>();
  policies.forEach((policy, i) => parts.set(policy, (parts.get(policy) ?? 0) + amounts[i] / total));
  return parts;
}
