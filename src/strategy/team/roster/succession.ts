/** Who takes which role as members come and go. */

/** An agent's id, or a sub-team's name. */
export type Member = number | string;
/** A team's members, by role. */
export type Members = readonly Member[];

/** Whether two lists have the same members in the same order. */
export function sameMembers(a: Members, b: Members): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Survivors keep their roles. Newcomers fill the gaps, and then so do the last in line. */
export function keepingRoles(before: Members, present: Members): Members {
  const [old, here] = [new Set(before), new Set(present)];
  const spare = [
    ...present.filter((member) => !old.has(member)),
    ...before.slice(present.length).filter((member) => here.has(member)),
  ].reverse();
  return present.map((_, role) => (here.has(before[role]) ? before[role] : spare.pop())) as Members;
}
