/** What a saved game holds besides its checkpoint, so that a patched program can tell what has changed. */
import { outlineOf, type Outline } from '../../../base/outline.js';
import { declarationsOf, declaredForm, titleOf, type Sort } from '../../../world/declarations.js';
import type { SnapshotData } from '../../../world/snapshot/snapshot.js';
import type { Space } from '../../../world/space/space.js';
import type { State } from '../../../world/state.js';
import type { Store } from '../../../world/storage/store.js';
import type { Checkpoint } from '../checkpoint-format.js';
import type { Host, HostState } from '../host.js';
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

/** The parts of a snapshot that were among `titles` as the game started, and the forms of their namesakes. */
export function declaredIn(
  snapshot: SnapshotData,
  store: Store,
  { titles, namesakes: loaded }: Pick<Host, 'titles' | 'namesakes'>,
): Pick<Save, 'declared' | 'namesakes'> {
  const declared: Record<string, Outline> = {};
  const namesakes: Record<string, readonly string[]> = {};
  for (const [sort, name] of partsOf(snapshot)) {
    const title = titleOf(sort, name);
    const held = store.states.get(name);
    // The teams are stored under a name that a model's own state may have elsewhere.
    if (!titles.has(title) || (sort === 'state' && !held)) continue;
    const all = declarationsOf<State<unknown>>(title);
    const user = userOf(store, sort, name);
    const form = user && declaredForm(user);
    // Its user was declared in a callback, so all that have its title are other models'.
    if (user && form === undefined) continue;
    const others = user
      ? all.map((it) => it.form).filter((it) => it !== form)
      : (loaded?.[title] ?? []);
    if (others.length > 0) namesakes[title] = others;
    // A state that has not been used since a load was fitted then, so its value has the outline of its default.
    const state = (user ?? (all.length === 1 ? all[0].made : undefined)) as
      State<unknown> | undefined;
    declared[title] = sort === 'state' ? outlineOf(state ? state.spec.default : held?.value) : sort;
  }
  return { declared, ...(Object.keys(namesakes).length > 0 && { namesakes }) };
}

/**
 * The declaration through which the run has used a kind, a state or a layer, if it has. A memory
 * may have several users, so only one that was declared in a callback is given.
 */
function userOf(store: Store, sort: Sort, name: string): object | undefined {
  if (sort === 'kind') return store.declaredKind(name);
  if (sort === 'state') return store.states.get(name)?.owner;
  if (sort === 'memory')
    return store.tables
      .flatMap(({ memories }) => [...memories.owners.keys()])
      .find((memory) => memory.name === name && declaredForm(memory) === undefined);
  return sort === 'layer' ? store.layers.get(name)?.owner : undefined;
}
