import { equal } from '../../base/equal.js';
import type { Vector } from '../../base/vec.js';
import type { FieldSpec } from '../fields.js';
import type { Terrain } from '../space/space.js';
import type { Table } from './table.js';

interface Kept {
  readonly goal: readonly number[];
  readonly revision: number;
  /** Of the terrain as it begins, which a fork or a patched game may declare otherwise. */
  readonly digest: string;
  /** Where its present leg began. */
  readonly from: Vector;
  /** Null if there is no way. */
  readonly route: readonly Vector[] | null;
}

const KEPT: FieldSpec = Object.freeze({ type: 'data', default: null });

/**
 * The rest of an agent's route through a continuous space. It plans only when the goal or the
 * terrain is new, or the agent has left the route. The route is a memory, so it resumes.
 */
export function keptRoute(
  { memories, space }: Table,
  row: number,
  [here, to]: readonly [Vector, Vector],
  { revision = 0, digest = '' }: Terrain,
  plan: () => readonly Vector[] | undefined,
): readonly Vector[] | undefined {
  const column = memories.named('moveToward.route', KEPT)!;
  const kept = column.data[row] as Kept | null;
  const goal = [to?.x, to?.y, to?.z ?? 0];
  const keep = (from: Vector, route: Kept['route']): readonly Vector[] | undefined => {
    column.put(row, { goal, revision, digest, from, route });
    return route ?? undefined;
  };
  if (kept?.revision === revision && kept.digest === digest && equal(kept.goal, goal)) {
    const { from, route } = kept;
    if (!route && space.distance(from, here) === 0) return undefined;
    const leg = (route ?? []).findIndex((end, i) => {
      const start = route?.[i - 1] ?? from;
      const around = space.distance(start, here) + space.distance(here, end);
      return around <= space.distance(start, end) * (1 + 1e-12) + 1e-12;
    });
    if (route && leg >= 0) return leg === 0 ? route : keep(route[leg - 1], route.slice(leg));
  }
  return keep(here, plan() ?? null);
}
