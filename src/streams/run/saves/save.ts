/** What a saved game holds besides its checkpoint, so that a patched program can tell what has changed. */
import { equal } from '../../../base/equal.js';
import { outlineOf, type Outline } from '../../../base/outline.js';
import { lastDeclared, titleOf, type Sort } from '../../../world/declarations.js';
import type { Kind } from '../../../world/kind.js';
import type { SnapshotData } from '../../../world/snapshot/snapshot.js';
import type { Space } from '../../../world/space/space.js';
import type { State } from '../../../world/state.js';
import type { Store } from '../../../world/storage/store.js';
import type { Checkpoint } from '../checkpoint-format.js';
import type { HostState } from '../host.js';
import type { Signature } from './signatures.js';

/** A hosted run's checkpoint, with what its host adds. */
export interface Save extends Checkpoint, HostState {
  readonly step?: number;
  readonly space?: Bounds;
  /** The titles of the declarations that a load can look for. A state's has the outline of its default. */
  readonly declared?: Readonly<Record<string, Outline>>;
  readonly operators?: readonly Signature[];
}

export type Bounds = Pick<Space, 'origin' | 'size'>;

/** The sort and name of each part of a snapshot. */
export function partsOf({
  populations,
  state,
  layers,
  links = {},
}: SnapshotData): [Sort, string][] {
  const each = (sort: Sort, names: string[]): [Sort, string][] => names.map((name) => [sort, name]);
  return [
    ...each(
      'kind',
      populations.map(({ kind }) => kind),
    ),
    ...each(
      'memory',
      populations.flatMap(({ memories }) => memories.map(({ name }) => name)),
    ),
    ...each('state', Object.keys(state)),
    ...each(
      'layer',
      layers.map(({ name }) => name),
    ),
    ...each('set of links', Object.keys(links)),
  ];
}

/** The parts of a snapshot that were among `titles` as the game started, and that no namesake hides. */
export function declaredIn(
  snapshot: SnapshotData,
  store: Store,
  titles: ReadonlySet<string>,
): Save['declared'] {
  const declared: Record<string, Outline> = {};
  for (const [sort, name] of partsOf(snapshot)) {
    const title = titleOf(sort, name);
    if (!titles.has(title)) continue;
    if (sort === 'state') {
      const last = lastDeclared(sort, name) as State<unknown>;
      const held = store.states.get(name);
      // The teams are stored under a name that a model's own state may have elsewhere.
      if (held && (held.owner ?? last) === last) declared[title] = outlineOf(last.spec.default);
    } else if (
      sort !== 'kind' ||
      equal(lastDeclared<Kind>(sort, name)?.fields, store.tableNamed(name)?.kind.fields)
    )
      declared[title] = sort;
  }
  return declared;
}
