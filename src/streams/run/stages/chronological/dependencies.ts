import { fail } from '../../../../base/errors.js';
import type { Reads } from '../../../../world/query/reads.js';
import type { StateValue } from '../../../../world/storage/globals.js';
import { NONE, type LinkStore } from '../../../../world/links/link-store.js';
import type { Table } from '../../../../world/storage/table.js';
import type { TableChanges, ChangesByTable } from './changes.js';

/**
 * What the rates of one behaviour have read besides their own agents, and so whose rates a change
 * may have outdated. It may name too many, which costs time but changes nothing.
 */
export class Dependencies implements Reads {
  /** Whether any rate has read more than its own agent and that agent's links. */
  any = false;
  /** The agent whose rate is being worked out. */
  private id = -1;
  private searching = false;
  private readonly neighbours: { links: LinkStore; changes: TableChanges }[] = [];
  /** For each table, and each agent of it that was read, the ids of the readers. */
  private readonly agents = new Map<TableChanges, Map<number, Set<number>>>();
  /** How many readings `agents` holds. Some are by agents that have since died or turned elsewhere. */
  private readings = 0;
  /** The number at which they are all forgotten and made afresh. It is set once they have been. */
  private limit: number | undefined = undefined;
  private readonly states = new Map<StateValue, unknown>();
  /** The agents whose rates have read something that is not followed. */
  private readonly untracked: number[] = [];

  constructor(
    private readonly table: Table,
    private readonly changes: ChangesByTable,
  ) {}

  /** Must precede the working out of an agent's rate, and `close` must follow it. */
  open(id: number): void {
    this.id = id;
  }

  close(): void {
    if (this.searching) this.anything();
    this.searching = false;
  }

  searched(): void {
    this.close();
    this.searching = true;
  }

  followed(links: LinkStore, table: Table, adjacent: boolean): void {
    if (!adjacent) return this.anything();
    this.searching = false;
    const changes = this.changes.of(table);
    for (const known of this.neighbours)
      if (known.links === links && known.changes === changes) return;
    this.neighbours.push({ links, changes });
    this.any = links.followed = true;
  }

  linksOf(links: LinkStore, own: boolean): void {
    if (own) links.followed = true;
    else this.anything();
  }

  agent(table: Table, id: number): void {
    const changes = this.changes.of(table);
    const readers = this.agents.get(changes) ?? new Map<number, Set<number>>();
    const ids = readers.get(id) ?? new Set<number>();
    if (!ids.has(this.id)) this.readings++;
    this.agents.set(changes, readers.set(id, ids.add(this.id)));
    this.any = true;
  }

  state(held: StateValue): void {
    this.states.set(held, held.value);
    this.any = true;
  }

  time(): never {
    return fail(
      'A rate that reads the time changes at every instant, so it needs a bound: atRate(rate, { atMost }).',
    );
  }

  anything(): void {
    const { untracked, id } = this;
    if (untracked.at(-1) !== id) untracked.push(id);
    this.any = true;
  }

  /**
   * Adds to `ids` the agents whose rates may be out of date, or returns true if everyone's may be.
   * What they had read is forgotten, since they will read it again.
   */
  outdated(ids: number[]): boolean {
    let everyone = false;
    while (this.untracked.length > 0) ids.push(this.untracked.pop() as number);
    if (this.states.size > 0)
      for (const [held, value] of this.states) everyone ||= held.value !== value || !!held.draft;
    if (everyone) this.states.clear();
    for (const { links, changes } of this.neighbours) {
      everyone ||= changes.all;
      for (let i = 0; i < changes.ids.length && !everyone; i++)
        this.addLinked(ids, links, changes.table, changes.ids[i]);
    }
    return (this.agents.size > 0 && this.addReaders(ids)) || everyone;
  }

  /** As `outdated`, for those who have read single agents. */
  private addReaders(ids: number[]): boolean {
    let everyone = this.readings > (this.limit ??= 2 * (this.readings + this.table.count) + 64);
    for (const [changes, readers] of this.agents) {
      everyone ||= changes.all;
      for (const id of changes.ids) {
        for (const reader of readers.get(id) ?? []) ids.push(reader);
        this.readings -= readers.get(id)?.size ?? 0;
        readers.delete(id);
      }
    }
    if (!everyone) return false;
    this.agents.clear();
    this.readings = 0;
    this.limit = undefined;
    return true;
  }

  private addLinked(ids: number[], links: LinkStore, table: Table, id: number): void {
    const row = table.rowOf(id);
    const node = row < 0 ? NONE : links.nodeAt(table, row);
    if (node === NONE) return;
    for (const side of links.sides)
      for (let i = side.start(node), end = side.end(node); i < end; i += 2)
        if (links.tableOf(side.pool[i]) === this.table) ids.push(links.idOf(side.pool[i]));
  }
}
