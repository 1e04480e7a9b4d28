import { fail } from '../../base/errors.js';
import { immutable, plain } from '../../base/plain.js';
import type { Space } from '../../world/space/space.js';
import { state, type State } from '../../world/state.js';
import type { World } from '../../world/agent.js';
import { groups } from '../../base/groups.js';
import { changed, type Assignation, type Change } from './assignation.js';
import type { Families } from './family.js';
import type { Metric } from './perception.js';
import { MatrixRow } from './row.js';

/** A matrix's rows as they stand in whichever run is stepping. */
export class MatrixRows {
  readonly initial: readonly Assignation[];
  /** The assignations once a run has changed them. They are in the snapshot, so that it resumes. */
  readonly edited: State<readonly Assignation[] | null>;
  readonly #bound = new WeakMap<object, { space: Space; rows: MatrixRow[] }>();
  #lastEdit: unknown;
  #lastSpace: Space | undefined;
  #lastRows: MatrixRow[] = [];

  constructor(
    private readonly name: string,
    private readonly families: Families,
    private readonly metric: Metric,
    changes: readonly Change[],
  ) {
    this.initial = immutable(changedSafely([], changes));
    this.edited = state<readonly Assignation[] | null>(`matrix:${name}`, null);
  }

  /** A row for each family, in their order. */
  in(world: World): MatrixRow[] {
    const edit = this.edited.get();
    if (edit !== this.#lastEdit || world.space !== this.#lastSpace) {
      this.#lastRows = this.#bind(edit ?? this.initial, world.space);
      this.#lastEdit = edit;
      this.#lastSpace = world.space;
    }
    return this.#lastRows;
  }

  change(changes: readonly Change[]): void {
    this.edited.update((now) => changedSafely(plain(now) ?? this.initial, changes));
  }

  #bind(assignations: readonly Assignation[], space: Space): MatrixRow[] {
    const known = this.#bound.get(assignations);
    if (known?.space === space) return known.rows;
    const context = { name: this.name, families: this.families, metric: this.metric, space };
    const rows = Object.entries(this.families).map(([name, family]) => {
      const own = assignations.filter(({ source }) => source === name);
      return new MatrixRow(family, own, context);
    });
    this.#bound.set(assignations, { space, rows });
    return rows;
  }
}

/** Like `changed`, but it refuses two interactions of one name, which removal could not tell apart. */
function changedSafely(
  assignations: readonly Assignation[],
  changes: readonly Change[],
): Assignation[] {
  const interactions = new Set([...assignations, ...changes].map(({ interaction }) => interaction));
  for (const like of groups(interactions, ({ name }) => name))
    if (new Set(like.map((data) => JSON.stringify(data))).size > 1)
      fail(`Two interactions are named "${like[0].name}". Give each its own name.`);
  return changed(assignations, changes);
}
