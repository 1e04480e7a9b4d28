import { bisect } from '../../../base/bisect.js';
import { Snapshot, type SnapshotData } from '../../../world/snapshot/snapshot.js';
import { dataOf, linksOf } from '../../../world/snapshot/world-snapshot.js';
import type { Space } from '../../../world/space/space.js';
import type { LinksData, SealedLinks } from '../../../world/links/link-log.js';
import { resultOf, type YieldingJob } from '../scheduling/job.js';
import type { ByteStore } from './byte-store.js';
import { DeltaReader, DeltaWriter } from './delta.js';

/**
 * A block ends at this many ticks or bytes, which bounds the work of reading one tick. In a large world
 * it grows to a multiple of its first tick, which is written whole, so that the deltas still save room.
 */
const BLOCK = { ticks: 1024, bytes: 1e6, firstTicks: 4, maxBytes: 64e6 };

/** Consecutive ticks, and where their bytes are in the store. */
interface Block {
  readonly first: number;
  last: number;
  readonly start: number;
  length: number;
}

/**
 * Snapshots in order of tick, as deltas in a `ByteStore`. When that is full, the oldest go. If the
 * store fails, or a snapshot cannot be written, the archive empties and takes no more.
 */
export class Archive {
  /** Whether it has had to let any tick go. */
  overflowed = false;
  readonly #blocks: Block[] = [];
  /** Absent once the archive is closed. */
  #writer: DeltaWriter | undefined = new DeltaWriter();
  /** The last of the blocks, while its bytes are still with the writer. */
  #open: { block: Block; fullAt: number } | undefined;
  #store: ByteStore | undefined;
  #written = 0;
  #links = new Map<SealedLinks, LinksData>();
  /** Where the last read ended, so that playing on costs one delta a tick. */
  #cursor: { block: Block; reader: DeltaReader; tick: number; data?: unknown } | undefined;

  constructor(
    private readonly space: Space,
    /** It is called when the first block is full, so a short run needs no store. */
    private readonly openStore: () => ByteStore,
  ) {}

  /** The first tick of its last stretch without a gap, or `Infinity` if it is empty. */
  get completeFrom(): number {
    const blocks = this.#blocks;
    return blocks.findLast(({ first }, i) => first - 1 !== blocks[i - 1]?.last)?.first ?? Infinity;
  }

  has(tick: number): boolean {
    return this.#blockOf(tick) !== undefined;
  }

  /** Takes a snapshot that is later than all before it. */
  add(snapshot: Snapshot): void {
    const { tick } = snapshot;
    if (this.#open && this.#open.block.last !== tick - 1) this.#flush();
    const writer = this.#writer;
    if (!writer) return;
    try {
      writer.add([dataOf(snapshot), this.#linksIn(snapshot)]);
    } catch {
      return this.close();
    }
    if (!this.#open) {
      const block = { first: tick, last: tick, start: this.#written, length: 0 };
      this.#blocks.push(block);
      const wanted = Math.max(BLOCK.bytes, BLOCK.firstTicks * writer.byteLength);
      this.#open = { block, fullAt: Math.min(BLOCK.maxBytes, wanted) };
    }
    const { block, fullAt } = this.#open;
    block.last = tick;
    if (writer.byteLength >= fullAt || tick - block.first + 1 >= BLOCK.ticks) this.#flush();
  }

  /** The snapshot of `tick`, if it has that. */
  *read(tick: number): YieldingJob<Snapshot | undefined> {
    if (this.#blockOf(tick) === this.#open?.block) this.#flush();
    const block = this.#blockOf(tick);
    if (!block) return undefined;
    let cursor = this.#cursor;
    if (cursor?.block !== block || cursor.tick > tick) {
      const bytes = yield* resultOf((this.#store as ByteStore).read(block.start, block.length));
      if (!bytes) return void this.close();
      cursor = this.#cursor = { block, reader: new DeltaReader(bytes), tick: block.first - 1 };
    }
    for (; cursor.tick < tick; cursor.tick++) cursor.data = cursor.reader.next();
    const [data, links] = cursor.data as [SnapshotData, SnapshotData['links']];
    return Snapshot.fromData(this.space, { ...data, links });
  }

  close(): void {
    this.#store?.close();
    this.#store = this.#writer = this.#open = this.#cursor = undefined;
    this.#blocks.length = 0;
    this.overflowed = true;
  }

  #blockOf(tick: number): Block | undefined {
    const blocks = this.#blocks;
    const block = blocks.at(bisect(0, blocks.length, (i) => blocks[i].last >= tick));
    return block && block.first <= tick ? block : undefined;
  }

  /** Reading a set of links copies it, so the copy of a set that has not changed is used again. */
  #linksIn(snapshot: Snapshot): SnapshotData['links'] {
    const sets = linksOf(snapshot)?.sets;
    if (!sets) return undefined;
    this.#links = new Map(sets.map((set) => [set, this.#links.get(set) ?? set.read()]));
    return Object.fromEntries([...this.#links].map(([{ name }, data]) => [name, data]));
  }

  /** Moves the open block to the store, and forgets the blocks that it overwrites. */
  #flush(): void {
    if (!this.#open || !this.#writer) return;
    const { block } = this.#open;
    this.#open = undefined;
    try {
      const bytes = this.#writer.finish();
      const store = (this.#store ??= this.openStore());
      store.write(block.start, bytes);
      this.#written += block.length = bytes.length;
      while (this.#blocks[0]?.start < this.#written - store.capacity) {
        this.#blocks.shift();
        this.overflowed = true;
      }
    } catch {
      this.close(); // The disk is full. Replays still reach every tick.
    }
  }
}
