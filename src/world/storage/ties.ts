import { fail, show } from '../../base/errors.js';
import { idIn, NO_AGENT } from './cells.js';
import { declaredAlike, type LinksSpec, type SealedLinks } from '../links/link-log.js';
import { LinkStore } from '../links/link-store.js';
import { ReferenceColumn } from './reference-column.js';
import type { Table } from './table.js';

interface Agents {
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

const NO_LINKS: readonly SealedLinks[] = [];

/** All that ties agents to one another in one run or snapshot: its sets of links, and its reference fields. */
export class Ties {
  readonly links: LinkStore[] = [];
  private references: Reference[] = [];
  /** The declaration that uses each of `links`. */
  private readonly owners: (LinksSpec | undefined)[] = [];

  constructor(private readonly agents: Agents) {}

  /** Whether a death can leave anything to undo. */
  get any(): boolean {
    return this.links.length + this.references.length > 0;
  }

  /** The links of a declaration. */
  of(declared: LinksSpec): LinkStore {
    const { owners } = this;
    for (let i = 0; i < owners.length; i++) if (owners[i] === declared) return this.links[i];
    return this.meet(declared);
  }

  /** The links that have this name, for a reader that has no declaration. */
  named(spec: LinksSpec): LinkStore {
    return this.links.find(({ spec: { name } }) => name === spec.name) ?? new LinkStore(spec);
  }

  /** Where an agent, a copy of one or an id is stored, unless it is seen to be dead. */
  locate(agent: unknown): End | undefined {
    const id = idIn(agent) ?? fail(`Expected an agent or its id, not ${show(agent)}.`);
    const { tables, nextId } = this.agents;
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
    const { links, references } = this;
    for (let i = 0; i < links.length; i++) links[i].release(table, row);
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

  /** The sets that have any links, in order of name. So looking at an empty one leaves no trace. */
  seal(): readonly SealedLinks[] {
    if (this.links.length === 0) return NO_LINKS;
    const sets = this.links.filter(({ log }) => log.size > 0).map(({ log }) => log.seal());
    return sets.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Replaces the links, once the tables have been loaded. */
  load(stored: readonly SealedLinks[]): void {
    this.references = [];
    this.links.length = this.owners.length = 0;
    for (const table of this.agents.tables) this.adopt(table);
    for (const links of stored) {
      this.links.push(this.filled(links, links));
      this.owners.push(undefined);
    }
  }

  private meet(declared: LinksSpec): LinkStore {
    const { links, owners } = this;
    let at = links.findIndex(({ spec }) => spec.name === declared.name);
    if (at < 0) at = links.push(new LinkStore(declared)) - 1;
    else if (owners[at])
      fail(
        `Two sets of links are named "${declared.name}". Declare it once, or give each its own name.`,
      );
    else if (!declaredAlike(links[at].spec, declared))
      links[at] = this.filled(declared, links[at].log.seal());
    owners[at] = declared;
    return links[at];
  }

  private filled(spec: LinksSpec, stored: SealedLinks): LinkStore {
    const { name, directed, fields } = spec;
    const links = new LinkStore({ name, directed, fields });
    links.load(stored.read(), this.agents.tables);
    return links;
  }

  private admits({ column, kinds }: Reference, id: number): boolean {
    const name = this.locate(id)?.table.kind.name;
    if (name !== undefined && !kinds.includes(name))
      fail(`Field "${column.name}" refers to a ${kinds.join(' or ')}, and not to ${name} ${id}.`);
    return name !== undefined;
  }
}
