import { exactRoleSum } from './exact-role-sum.js';
import type { RoleSum } from './role-sum.js';
import { SinkhornRoleSum } from './sinkhorn-role-sum.js';

/** A `RoleSum` over all the strategies of a library, in one call. */
export interface LibraryRoleSum {
  /** About how many multiplications a sum takes. */
  readonly cost: number;
  /**
   * Writes each strategy's fit: the mean, over all ways to assign its roles, of the product of
   * evidence. Adds to each cell of `shares` the part of Σ weight × fit in which that agent has that
   * policy. It may skip the fit where the weight is 0, and the shares of what is slight beside `scale`.
   */
  sum(
    evidence: Float64Array,
    weights: readonly number[],
    fits: Float64Array,
    shares: Float64Array,
    scale: number,
  ): void;
}

/** Enough for any one strategy of 12 roles. */
const MAX_EDGES = 25_000;
/** The most probability whose shares one sum may leave out. */
const SLIGHT = 1e-3;

/** One exact sum for the whole library if that is small, and otherwise a sum for each strategy. */
export function libraryRoleSum(lineups: number[][], columns: number): LibraryRoleSum {
  const whole = exactRoleSum(lineups, columns, MAX_EDGES);
  if (!whole) return separately(lineups, columns);
  return {
    cost: whole.cost,
    sum(evidence, weights, fits, shares) {
      whole.weigh(evidence, fits);
      whole.attribute(evidence, weights, shares);
    },
  };
}

/** Strategies whose policies have the same head counts share one sum, which stays in cache. */
function separately(lineups: number[][], columns: number): LibraryRoleSum {
  const sums = new Map<string, RoleSum>();
  const parts = lineups.map((roles) => {
    const heads = (policy: number): number => roles.filter((role) => role === policy).length;
    const policies = [...new Set(roles)].sort((a, b) => heads(a) - heads(b));
    const counts = policies.map(heads);
    const lineup = counts.flatMap((count, p) => new Array<number>(count).fill(p));
    const small = counts.reduce((nodes, count) => nodes * (count + 1), 1) < MAX_EDGES / 2;
    const roleSum =
      sums.get(counts.join()) ??
      (small ? exactRoleSum([lineup], counts.length, MAX_EDGES) : undefined) ??
      new SinkhornRoleSum(counts);
    sums.set(counts.join(), roleSum);
    const cells = Int32Array.from(
      roles.flatMap((_, agent) => policies.map((p) => agent * columns + p)),
    );
    return { roleSum, cells };
  });
  const most = Math.max(...parts.map(({ cells }) => cells.length));
  const [own, ownShares, fit] = [
    new Float64Array(most),
    new Float64Array(most),
    new Float64Array(1),
  ];
  return {
    cost: parts.reduce((sum, { roleSum }) => sum + roleSum.cost, 0),
    sum(evidence, weights, fits, shares, scale) {
      for (const [s, { roleSum, cells }] of parts.entries()) {
        fits[s] = 0;
        if (weights[s] === 0) continue;
        for (let c = 0; c < cells.length; c++) own[c] = evidence[cells[c]];
        roleSum.weigh(own, fit);
        const mass = weights[s] * (fits[s] = fit[0]);
        scale += mass;
        if (!(mass * parts.length > SLIGHT * scale)) continue;
        roleSum.attribute(own, [weights[s]], ownShares.fill(0));
        for (let c = 0; c < cells.length; c++) shares[cells[c]] += ownShares[c];
      }
    },
  };
}
