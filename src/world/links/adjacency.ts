import { grown } from '../../base/grown.js';
import type { LinkLog } from './link-log.js';

/** The numbers kept for each node. All but its degree count in places of the pool, two to an entry. */
const [START, LENGTH, ROOM, DEGREE, SLOTS] = [0, 1, 2, 3, 4];

/**
 * Each node's list of links, in the order in which they were made. The lists share one pool, in
 * which an entry is the node at the other end and then the link's index in the log.
 *
 * The entry of a link that is cut stays until its list is next read, so a cut takes constant time
 * even at a hub.
 */
export class Adjacency {
  pool = new Int32Array(0);
  private lists = new Int32Array(0);
  private used = 0;

  constructor(private readonly log: LinkLog) {}

  /** Makes room for nodes numbered below `count`. */
  reserve(count: number): void {
    this.lists = grown(this.lists, new Int32Array(count * SLOTS));
  }

  degree(node: number): number {
    return this.lists[node * SLOTS + DEGREE];
  }

  /** Where a node's list starts in the pool. Up to `end`, it then has only links that stand. */
  start(node: number): number {
    const { lists } = this;
    const at = node * SLOTS;
    if (lists[at + LENGTH] !== 2 * lists[at + DEGREE]) this.tidy(at);
    return lists[at + START];
  }

  end(node: number): number {
    return this.lists[node * SLOTS + START] + this.lists[node * SLOTS + LENGTH];
  }

  /** The link from `node` to `other`, or −1. */
  find(node: number, other: number): number {
    const { pool } = this;
    for (let i = this.start(node), end = this.end(node); i < end; i += 2)
      if (pool[i] === other) return pool[i + 1];
    return -1;
  }

  add(node: number, other: number, link: number): void {
    const { lists } = this;
    const at = node * SLOTS;
    if (lists[at + LENGTH] === lists[at + ROOM]) this.widen(node);
    const end = this.end(node);
    this.pool[end] = other;
    this.pool[end + 1] = link;
    lists[at + LENGTH] += 2;
    lists[at + DEGREE]++;
  }

  /** Must follow the cutting of one of a node's links. */
  drop(node: number): void {
    this.lists[node * SLOTS + DEGREE]--;
  }

  /** Moves the lists to a new pool with no gaps, each with room for as many entries as `more` gives its node. */
  repack(more: (node: number) => number): void {
    const { lists, pool: old } = this;
    const nodes = lists.length / SLOTS;
    let needed = 0;
    for (let node = 0; node < nodes; node++)
      needed += lists[node * SLOTS + ROOM] = 2 * (this.degree(node) + more(node));
    const pool = new Int32Array(needed + (needed >> 2) + nodes + 64);
    this.used = 0;
    for (let node = 0; node < nodes; node++) this.move(node, old, pool);
    this.pool = pool;
  }

  /** Must precede a repacking of the log, after which the links that were cut cannot be told. */
  tidyAll(): void {
    for (let node = 0; node < this.lists.length / SLOTS; node++) this.start(node);
  }

  /** Gives each link the index that `indexes` has for its old one. */
  renumber(indexes: Int32Array): void {
    const { pool } = this;
    for (let node = 0; node < this.lists.length / SLOTS; node++)
      for (let i = this.start(node) + 1, end = this.end(node); i < end; i += 2)
        pool[i] = indexes[pool[i]];
  }

  private tidy(at: number): void {
    const { lists, pool } = this;
    const { cutIn } = this.log;
    const start = lists[at + START];
    let kept = start;
    for (let i = start, end = start + lists[at + LENGTH]; i < end; i += 2) {
      if (cutIn[pool[i + 1]] !== 0) continue;
      pool[kept++] = pool[i];
      pool[kept++] = pool[i + 1];
    }
    lists[at + LENGTH] = kept - start;
  }

  /** Makes room in a full list: by tidying if that frees a third of it, and otherwise by moving it. */
  private widen(node: number): void {
    const degree = this.degree(node);
    const more = 2 + (degree >> 1);
    const room = 2 * (degree + more);
    if (room <= this.lists[node * SLOTS + ROOM]) return void this.start(node);
    if (this.used + room > this.pool.length)
      return this.repack((each) => (each === node ? more : (this.degree(each) + 3) >> 2));
    this.lists[node * SLOTS + ROOM] = room;
    this.move(node, this.pool, this.pool);
  }

  private move(node: number, source: Int32Array, target: Int32Array): void {
    for (let i = this.start(node), end = this.end(node), to = this.used; i < end;)
      target[to++] = source[i++];
    this.lists[node * SLOTS + START] = this.used;
    this.used += this.lists[node * SLOTS + ROOM];
  }
}
