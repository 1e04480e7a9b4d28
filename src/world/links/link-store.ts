import { fail } from '../../base/errors.js';
import { grown } from '../../base/grown.js';
import { Adjacency } from './adjacency.js';
import { LinkLog, type LinksData, type LinksSpec } from './link-log.js';
import { MIGRATE, recast } from '../storage/recast.js';
import type { Table } from '../storage/table.js';

/** In place of a node or a link. */
export const NONE = -1;
/** A list of up to this many links is read sooner than an index is kept. */
const SHORT = 256;

/**
 * One set of links in one run. An agent that has had a link is a node, whose number stays the same
 * while rows shift. No answer depends on those numbers, so they are not in the snapshot.
 */
export class LinkStore {
  readonly log: LinkLog;
  /** The links from each node, and those to it. In an undirected set these are one. */
  readonly outward: Adjacency;
  readonly inward: Adjacency;
  /** The tables that have nodes. */
  readonly tables: Table[] = [];
  /** For each node, its table's place in `tables` and then its row. */
  places = new Int32Array(0);
  /** Whether the ends of each link that changes are reported to their tables' followers. */
  followed = false;
  /** For each of `tables`, each row's node. */
  private readonly nodes: Int32Array[] = [];
  private readonly freed: number[] = [];
  private nodesMade = 0;

  constructor(readonly spec: LinksSpec) {
    this.log = new LinkLog(spec);
    this.outward = new Adjacency(this.log);
    this.inward = spec.directed ? new Adjacency(this.log) : this.outward;
  }

  get sides(): Adjacency[] {
    return this.spec.directed ? [this.outward, this.inward] : [this.outward];
  }

  tableOf(node: number): Table {
    return this.tables[this.places[2 * node]];
  }

  rowOf(node: number): number {
    return this.places[2 * node + 1];
  }

  idOf(node: number): number {
    return this.tableOf(node).ids.data[this.rowOf(node)];
  }

  /** The place of a table in `tables`, or `NONE`. */
  placeOf(table: Table): number {
    const { tables } = this;
    for (let i = 0; i < tables.length; i++) if (tables[i] === table) return i;
    return NONE;
  }

  /** An agent's node, or `NONE`. */
  nodeAt(table: Table, row: number): number {
    const place = this.placeOf(table);
    return place !== NONE && row < this.nodes[place].length ? this.nodes[place][row] : NONE;
  }

  /** An agent's node, which is made if it has none. */
  ensureNode(table: Table, row: number): number {
    let place = this.placeOf(table);
    if (place === NONE) this.nodes[(place = this.tables.push(table) - 1)] = new Int32Array(0);
    const old = this.nodes[place];
    if (row >= old.length)
      this.nodes[place] = grown(old, new Int32Array(table.capacity).fill(NONE));
    const nodes = this.nodes[place];
    if (nodes[row] !== NONE) return nodes[row];
    const node = this.freed.pop() ?? this.nodesMade++;
    if (2 * node === this.places.length) this.reserveNodes(Math.max(2 * node, table.count));
    this.places[2 * node] = place;
    this.places[2 * node + 1] = row;
    return (nodes[row] = node);
  }

  /** The link from one node to another, or `NONE`. It reads the shorter of their lists, unless both are long. */
  find(from: number, to: number): number {
    if (from === NONE || to === NONE) return NONE;
    const { outward, inward } = this;
    if (outward.degree(from) > SHORT && inward.degree(to) > SHORT)
      return this.log.find(this.idOf(from), this.idOf(to));
    return outward.degree(from) <= inward.degree(to)
      ? outward.find(from, to)
      : inward.find(to, from);
  }

  /** Makes a link between two nodes that have none, and returns its index. */
  add(from: number, to: number): number {
    if (this.log.full) this.repack(1);
    const link = this.log.append(this.idOf(from), this.idOf(to));
    this.outward.add(from, to, link);
    if (from !== to || this.spec.directed) this.inward.add(to, from, link);
    this.touch(from, to);
    return link;
  }

  cut(from: number, to: number, link: number): void {
    this.log.cut(link);
    this.outward.drop(from);
    if (from !== to || this.spec.directed) this.inward.drop(to);
    this.touch(from, to);
  }

  /** Must follow each change to a link. */
  touch(from: number, to: number): void {
    if (!this.followed) return;
    this.report(from);
    this.report(to);
  }

  /** Makes room at once for links between each two of `ends`, which saves growing step by step. */
  reserve(ends: Int32Array): void {
    // Repacking costs as much as the whole set, so a few more links are not worth it.
    if (ends.length < this.log.size) return;
    this.repack(ends.length / 2);
    const { sides } = this;
    sides.forEach((side, first) => {
      const more = new Int32Array(this.places.length / 2);
      for (let i = first; i < ends.length; i += sides.length) more[ends[i]]++;
      side.repack((node) => more[node]);
    });
  }

  /** Cuts the links of an agent that has died. */
  release(table: Table, row: number): void {
    const node = this.nodeAt(table, row);
    if (node === NONE) return;
    for (const side of this.sides) {
      const { pool } = side;
      for (let i = side.start(node), end = side.end(node); i < end; i += 2)
        if (side === this.outward) this.cut(node, pool[i], pool[i + 1]);
        else this.cut(pool[i], node, pool[i + 1]);
    }
    this.nodes[this.placeOf(table)][row] = NONE;
    this.freed.push(node);
  }

  /** Must precede the closing of the gaps that a table's dead have left. */
  compact(table: Table): void {
    const place = this.placeOf(table);
    if (place === NONE) return;
    const nodes = this.nodes[place];
    const end = Math.min(table.count, nodes.length);
    let kept = 0;
    for (let row = 0; row < end; row++) {
      if (table.dead[row]) continue;
      const node = (nodes[kept] = nodes[row]);
      if (node !== NONE) this.places[2 * node + 1] = kept;
      kept++;
    }
    nodes.fill(NONE, kept, end);
  }

  /** Takes in stored links, into an empty set. Fields go by name, and one that they lack has its default. */
  load({ directed, fields, from, to, columns }: LinksData, tables: readonly Table[]): void {
    const { name } = this.spec;
    if (directed !== this.spec.directed)
      fail(`The snapshot's "${name}" are ${directed ? '' : 'un'}directed. ${MIGRATE}`);
    const gone = Object.keys(fields).find((field) => !Object.hasOwn(this.spec.fields, field));
    if (gone) fail(`The links "${name}" no longer have the field "${gone}". ${MIGRATE}`);
    const nodeWith = (id: number): number => {
      for (const table of tables) {
        const row = table.rowOf(id);
        if (row >= 0) return this.ensureNode(table, row);
      }
      return fail(`One of the snapshot's "${name}" ends at agent ${id}, which it lacks.`);
    };
    const ends = new Int32Array(2 * from.length);
    for (let i = 0; i < ends.length; i++) ends[i] = nodeWith((i & 1 ? to : from)[i >> 1]);
    this.reserve(ends);
    for (let i = 0; i < ends.length; i += 2) this.add(ends[i], ends[i + 1]);
    for (const column of this.log.columns) {
      if (!Object.hasOwn(fields, column.name)) continue;
      const what = `Field "${column.name}" of "${name}"`;
      const cells = recast(
        columns[column.name],
        from.length,
        fields[column.name],
        column.spec,
        what,
      );
      column.load(cells as never);
    }
  }

  private report(node: number): void {
    const { followers } = this.tableOf(node);
    if (followers) for (const { own } of followers) own.note(this.rowOf(node));
  }

  private reserveNodes(count: number): void {
    this.places = grown(this.places, new Int32Array(2 * count));
    for (const side of this.sides) side.reserve(count);
  }

  private repack(more: number): void {
    const { log, sides } = this;
    if (log.size === log.length) return void log.repack(more);
    for (const side of sides) side.tidyAll();
    const indexes = new Int32Array(log.length);
    // Renumbering visits every node, so it must not come round again too soon.
    log.repack(Math.max(more, this.nodesMade >> 2)).forEach((old, link) => (indexes[old] = link));
    for (const side of sides) side.renumber(indexes);
  }
}
