/** How a run's terrain differs from its model's. It is a state, so all that keeps a snapshot keeps it. */
import { equal } from '../../base/equal.js';
import { immutable } from '../../base/plain.js';
import type { FieldSpec } from '../fields.js';
import type { Turn } from '../turn/turn.js';
import type { Shape } from './shapes.js';

export interface TerrainChanges {
  /** Counts the changes, so that an agent can tell that its route is old. */
  readonly revision: number;
  /** The doors that are not as they began, in order of name. */
  readonly opened: readonly string[];
  readonly closed: readonly string[];
  readonly added: readonly Shape[];
  readonly removed: readonly Shape[];
  /** The costs of a level's cells that are not as they began, by row and then by column. */
  readonly cells: Readonly<Record<number, Readonly<Record<number, number>>>>;
}

export const UNCHANGED: TerrainChanges = {
  revision: 0,
  opened: [],
  closed: [],
  added: [],
  removed: [],
  cells: {},
};

const NAME = 'terrain.changes';
const STATE = { name: NAME, spec: { type: 'data', default: UNCHANGED } as FieldSpec };

export const changesIn = (state: Readonly<Record<string, unknown>>): TerrainChanges =>
  (state[NAME] as TerrainChanges | undefined) ?? UNCHANGED;

/** The changes as this turn sees them. Reading makes no state, so a run with none has no trace of one. */
export function changesSeen({ store, reads }: Turn): TerrainChanges {
  reads?.anything();
  const held = store.states.get(NAME);
  return held ? ((store.sequential ? held.value : held.seen) as TerrainChanges) : UNCHANGED;
}

/** Replaces some of the latest changes, so that in a simultaneous stage every agent's counts. */
export function revise(
  { store }: Turn,
  next: (latest: TerrainChanges) => Partial<TerrainChanges>,
): void {
  const latest = (store.states.get(NAME)?.value as TerrainChanges | undefined) ?? UNCHANGED;
  const revised = { ...latest, ...next(latest) };
  if (sameTerrain(revised, latest)) return;
  store.state(STATE).value = immutable({ ...revised, revision: latest.revision + 1 }, latest);
}

/** Whether two sets of changes leave the same terrain. */
export const sameTerrain = (a: TerrainChanges, b: TerrainChanges): boolean =>
  equal(a.opened, b.opened) &&
  equal(a.closed, b.closed) &&
  equal(a.added, b.added) &&
  sameFixtures(a, b);

/** Whether they leave the same of the model's own shapes and cells. */
export const sameFixtures = (a: TerrainChanges, b: TerrainChanges): boolean =>
  equal(a.removed, b.removed) && equal(a.cells, b.cells);

export const isOpenIn = (
  { opened, closed }: TerrainChanges,
  door: { readonly name: string; readonly open: boolean },
): boolean => (door.open ? !closed.includes(door.name) : opened.includes(door.name));

/** The lists of doors, once some have been opened or closed. */
export function withDoors(
  { opened, closed }: TerrainChanges,
  doors: readonly { readonly name: string; readonly open: boolean }[],
  open: boolean,
): Pick<TerrainChanges, 'opened' | 'closed'> {
  const names = new Set(doors.map(({ name }) => name));
  const others = (list: readonly string[]): string[] => list.filter((name) => !names.has(name));
  const moved = doors.filter((door) => door.open !== open).map(({ name }) => name);
  return {
    opened: others(opened)
      .concat(open ? moved : [])
      .sort(),
    closed: others(closed)
      .concat(open ? [] : moved)
      .sort(),
  };
}
