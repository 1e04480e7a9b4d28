/** A library's strategies as numbers: their priors, and the policy of each role. */
import { sum } from '../../../base/lists.js';
import { lineupOf, readStrategy, sharesOf, type Strategy } from '../../strategies.js';
import type { Library } from './library.js';

/** The largest team whose roles are summed out. In a larger one, a list counts as shares. */
export const MAX_ROLES = 200;

/** The prior of each strategy, and last of `unknown`. */
export function priorsOf({ strategies, priors, unknown = 0.02 }: Library<never>): number[] {
  const given = new Map(Object.entries(priors ?? {}));
  const weights = Object.keys(strategies).map((name) => given.get(name) ?? 1);
  const total = sum(weights);
  return [...weights.map((weight) => ((1 - unknown) * weight) / total), unknown];
}

const strategiesOf = ({ strategies }: Library<never>): Strategy[] =>
  Object.entries(strategies).map(([name, written]) => readStrategy(written, `strategies.${name}`));

/** The most agents that any strategy has roles for. Shares fit any number. */
export const teamSizeOf = (known: Library<never>): number =>
  Math.max(
    ...strategiesOf(known).map(({ policies, shares }) => (shares ? Infinity : policies.length)),
  );

/** Each strategy's roles, as indexes of policies, repeated to fill `size` or else the longest list. */
export function lineupsOf(known: Library<never>, size?: number): number[][] {
  const index = new Map(Object.keys(known.policies).map((name, p) => [name, p]));
  const strategies = strategiesOf(known);
  const longest = Math.max(...strategies.map(({ policies }) => policies.length));
  return strategies.map((strategy) => {
    const { length } = strategy.policies;
    const roles = known.headCount && length < longest ? length : (size ?? longest);
    return lineupOf(strategy, roles).map((name) => index.get(name) as number);
  });
}

/** For each strategy, the part of the team that follows each of the library's policies. */
export const mixturesOf = (known: Library<never>): number[][] =>
  strategiesOf(known)
    .map(sharesOf)
    .map((shares) => Object.keys(known.policies).map((policy) => shares.get(policy) ?? 0));
