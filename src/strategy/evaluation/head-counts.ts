/** How many members hold each policy. */
export type HeadCounts = ReadonlyMap<string, number>;

/** Counts the holders of each policy in a line-up. */
export function headCounts(policies: readonly string[]): HeadCounts {
  const counts = new Map<string, number>();
  for (const policy of policies) counts.set(policy, (counts.get(policy) ?? 0) + 1);
  return counts;
}

/** `headCounts` that counts each frozen list once. A team's line-up is the same list until it changes. */
export function cachedHeadCounts(): typeof headCounts {
  const known = new WeakMap<object, HeadCounts>();
  return (policies) => {
    let counts = known.get(policies);
    if (counts) return counts;
    counts = headCounts(policies);
    if (Object.isFrozen(policies)) known.set(policies, counts);
    return counts;
  };
}

/** Whether two line-ups are alike. Members who only swap roles leave a line-up as it was. */
export const sameHeadCounts = (a: HeadCounts, b: HeadCounts): boolean =>
  a === b || (a.size === b.size && [...a].every(([policy, count]) => b.get(policy) === count));
