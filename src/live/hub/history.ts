import type { Network } from '../../world/snapshot/network.js';
import type { Population } from '../../world/snapshot/population.js';
import type { Raster } from '../../world/snapshot/raster.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { WorldEvent } from '../../world/storage/store.js';
import type { Sample } from '../protocol/protocol.js';

const MAX_SNAPSHOTS = 3600;
const MAX_BYTES = 64e6;
const MAX_SAMPLES = 2000;
const MAX_EVENTS = 200;
/** Recording takes at most this share of real time, so a run at full speed has gaps in it. */
const SHARE = 0.02;
const SAVED_UP_MS = 4;
/** What keeping a snapshot costs later, in fresh pages of memory and in garbage collection. */
const [MS_A_SNAPSHOT, MS_A_BYTE] = [0.1, 3e-6];

/** The recent snapshots and events of a run, and samples of the whole of it, in bounded memory. */
export class History {
  readonly snapshots: Snapshot[] = [];
  /** Replaced, and not changed, when it is thinned. */
  samples: Sample[] = [];
  latest: Snapshot | undefined;
  onTick: (now: number) => void = () => undefined;
  #events: WorldEvent[] = [];
  #bytes = 0;
  #stride = 1;
  #credit = SAVED_UP_MS;
  #creditedAt = performance.now();
  #lastCost = 0;

  constructor(private readonly sample: (snapshot: Snapshot) => Sample) {}

  /** Called for every tick. */
  observe(snapshot: Snapshot): void {
    this.latest = snapshot;
    const { events } = snapshot;
    if (events.length > 0) this.#events.push(...events.slice(-MAX_EVENTS));
    if (this.#events.length > 2 * MAX_EVENTS) this.#events = this.#events.slice(-MAX_EVENTS);
    const now = performance.now();
    this.#credit = Math.min(SAVED_UP_MS, this.#credit + SHARE * (now - this.#creditedAt));
    this.#creditedAt = now;
    if (this.#credit > 0) this.#keepOnCredit(snapshot, now);
    this.onTick(now);
  }

  #keepOnCredit(snapshot: Snapshot, now: number): void {
    this.keepLatest();
    // One slow sample is more likely a pause of the whole process, so it takes two to count.
    const cost = performance.now() - now;
    this.#credit -= Math.min(cost, this.#lastCost) + MS_A_SNAPSHOT + MS_A_BYTE * bytesOf(snapshot);
    this.#lastCost = cost;
  }

  keepLatest(): void {
    const { latest, snapshots } = this;
    if (!latest || snapshots.at(-1) === latest) return;
    snapshots.push(latest);
    this.#bytes += bytesOf(latest);
    while (snapshots.length > MAX_SNAPSHOTS || (this.#bytes > MAX_BYTES && snapshots.length > 2))
      this.#bytes -= bytesOf(snapshots.shift() as Snapshot);
    if (latest.tick < (this.samples.at(-1)?.tick ?? -Infinity) + this.#stride) return;
    if (this.samples.length === MAX_SAMPLES) {
      this.samples = this.samples.filter((_, i) => i % 2 === 0);
      this.#stride = Math.ceil((2 * (latest.tick - this.samples[0].tick)) / MAX_SAMPLES);
    }
    this.samples.push(this.sample(latest));
  }

  /** The last snapshot kept at or before `tick`, or else the earliest. */
  at(tick: number): Snapshot {
    return this.snapshots.findLast((snapshot) => snapshot.tick <= tick) ?? this.snapshots[0];
  }

  eventsAfter(tick: number): WorldEvent[] {
    return this.#events.filter((event) => event.tick > tick).slice(-MAX_EVENTS);
  }
}

export const agentCount = ({ populations }: Snapshot): number =>
  (Object.values(populations) as Population[]).reduce((sum, { size }) => sum + size, 0);

/** An estimate: two numbers a field, and no column shared with another snapshot. */
function bytesOf({ populations, layers, links = {} }: Snapshot): number {
  let cells = 0;
  for (const { size, fields } of Object.values(populations) as Population[])
    cells += size * (1 + 2 * Object.keys(fields).length);
  for (const { columns, rows } of Object.values(layers) as Raster[]) cells += columns * rows;
  // Snapshots share the ends of their links.
  for (const set of Object.values(links) as Network[])
    cells += set.count() * Object.keys(set.fields).length;
  return 8 * cells;
}
