import { fail, show } from '../../base/errors.js';
import { idIn, NO_AGENT } from './cells.js';
import { ReferenceColumn } from './reference-column.js';
import type { Table } from './table.js';

interface TiedWorld {
  readonly tables: readonly Table[];
  readonly nextId: number;
}

/** Where an agent is stored. */
export interface End {
  readonly table: Table;
  readonly row: number;
}

/** A reference field, and the names of the kinds that it may refer to. */
interface Reference {
  readonly column: ReferenceColumn;
  readonly kinds: readonly string[];
}

/**
 * What the engine asks of a run's links. `links/link-sets.ts` implements it, and is reached only through a
 * declaration or a snapshot that has links, so a program with neither leaves it out.
 */
export interface LinkHooks {
  /** Cuts the links of an agent that has died. */
  release(table: Table, row: number): void;
  /** Must precede the closing of the gaps that a table's dead have left. */
  compact(table: Table): void;
  /** Makes the changes that a simultaneous stage has put off. */
  settle(): void;
  /** Forgets those changes. */
  discard(): void;
  /** The links as they stand, or nothing if there are none. */
  seal(): SealedTies | undefined;
}

/** The links of a snapshot, which can put themselves back into a run. */
export interface SealedTies {
  restore(ties: Ties): void;
}

/** All that ties agents to one another in one run or snapshot: its sets of links, and its reference fields. */
export class Ties {
  /** Absent until a set of links is used or loaded. */
  links: LinkHooks | undefined = undefined;
  private references: Reference[] = [];

  constructor(readonly world: TiedWorld) {}

  /** Whether a death can leave anything to undo. */
  get any(): boolean {
    return this.links !== undefined || this.references.length > 0;
  }

  /** Where an agent, a copy of one or an id is stored, unless it is seen to be dead. */
  locate(agent: unknown): End | undefined {
    const id = idIn(agent) ?? fail(`Expected an agent or its id, not ${show(agent)}.`);
    const { tables, nextId } = this.world;
    if (id >= nextId) fail(`No agent has the id ${id} yet. The next one to be born is ${nextId}.`);
    for (let i = 0; i < tables.length; i++) {
      const table = tables[i];
      const row = table.rowOf(id);
      if (row >= 0) return table.isVisible(row) ? { table, row } : undefined;
    }
    return undefined;
  }

  /** Takes charge of a new table's references, and of its deaths. */
  adopt(table: Table): void {
    table.onDeath = (row) => this.release(table, row);
    for (const column of table.columns) {
      if (!(column instanceof ReferenceColumn)) continue;
      const reference = { column, kinds: column.spec.kinds ?? [table.kind.name] };
      column.admits = (id) => this.admits(reference, id);
      this.references.push(reference);
    }
  }

  /** Cuts a dead agent's links, and clears the references to it. Changes must be seen at once. */
  release(table: Table, row: number): void {
    const { references } = this;
    this.links?.release(table, row);
    for (let i = 0; i < references.length; i++) {
      const { column, kinds } = references[i];
      if (!kinds.includes(table.kind.name)) continue;
      for (const referrer of column.referrers(table.ids.data[row])) column.put(referrer, undefined);
    }
  }

  /** Holds stored references to the rules of an assignment, which a patch or a migration may have broken. */
  reassign(): void {
    for (const { column } of this.references)
      column.data.forEach((id, row) => id !== NO_AGENT && column.put(row, id));
  }

  /** Replaces the links, once the tables have been loaded. */
  load(links: SealedTies | undefined): void {
    this.references = [];
    this.links = undefined;
    for (const table of this.world.tables) this.adopt(table);
    links?.restore(this);
  }

  private admits({ column, kinds }: Reference, id: number): boolean {
    const name = this.locate(id)?.table.kind.name;
    if (name !== undefined && !kinds.includes(name))
      fail(`Field "${column.name}" refers to a ${kinds.join(' or ')}, and not to ${name} ${id}.`);
    return name !== undefined;
  }
}
