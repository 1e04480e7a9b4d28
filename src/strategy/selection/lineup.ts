/** A rival's line-up, as the share of its agents that follows each policy. */
import type { Chances, Situation } from './situation.js';

/** The line-up to expect of the rivals, from the belief about each agent that has been seen. */
export function lineupIn({ rivals = {} }: Situation): Chances {
  return meanChances(Object.values(rivals).flatMap(({ policies = {} }) => Object.values(policies)));
}

/** The mean chance of each name. Where one of `all` lacks a name, it counts as 0. */
export function meanChances(all: readonly Chances[]): Chances {
  const mean: Record<string, number> = {};
  for (const chances of all)
    for (const name in chances) mean[name] = (mean[name] ?? 0) + chances[name] / all.length;
  return mean;
}

/** Such as `40% runner, 20% anchor`: the three commonest policies. */
export const describeLineup = (shares: Chances): string =>
  Object.entries(shares)
    .filter(([, share]) => share >= 0.05)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 3)
    .map(([policy, share]) => `${Math.round(100 * share)}% ${policy}`)
    .join(', ');
