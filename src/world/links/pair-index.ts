/** The ends of a log's links. The arrays are replaced when the log is repacked. */
interface LoggedEnds {
  readonly from: Float64Array;
  readonly to: Float64Array;
  readonly length: number;
}

const EMPTY = -1;

/** The latest link between each two agents: a hash table with linear probing, which catches up with its log when asked. */
export class PairIndex {
  private readonly shift: number;
  private readonly links: Int32Array;
  private indexed = 0;

  constructor(
    private readonly log: LoggedEnds,
    private readonly directed: boolean,
  ) {
    this.shift = Math.clz32(1.5 * log.from.length + 1);
    this.links = new Int32Array(1 << (32 - this.shift)).fill(EMPTY);
  }

  /** The link, whether it stands or not, or −1. */
  latest(from: number, to: number): number {
    const { log, links } = this;
    for (; this.indexed < log.length; this.indexed++)
      links[this.slotOf(log.from[this.indexed], log.to[this.indexed])] = this.indexed;
    return links[this.slotOf(from, to)];
  }

  private slotOf(a: number, b: number): number {
    if (a > b && !this.directed) return this.slotOf(b, a);
    const { links, directed } = this;
    const { from, to } = this.log;
    const mixed = Math.imul(a, 0x85ebca6b);
    let slot = Math.imul(mixed ^ (mixed >>> 15) ^ b, 0x9e3779b1) >>> this.shift;
    for (let link; (link = links[slot]) !== EMPTY; slot = (slot + 1) & (links.length - 1))
      if (from[link] === a ? to[link] === b : !directed && from[link] === b && to[link] === a)
        break;
    return slot;
  }
}
