import type { Network } from '../../../world/links/network.js';
import type { Population } from '../../../world/snapshot/population.js';
import type { Raster } from '../../../world/layer/raster.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Sample } from '../../protocol/protocol.js';
import { TokenBucket } from '../scheduling/token-bucket.js';
import { EventLog } from './event-log.js';

const RECENT = { count: 3600, bytes: 64e6 };
const CHECKPOINTS = { count: 2048, bytes: 192e6 };
const FIRST_CHECKPOINT_STRIDE = 32;
const MAX_SAMPLES = 2000;
/** Keeping recent ticks takes at most this share of real time, so a run at full speed has gaps. */
const KEEPING = { share: 0.02, burstMs: 4 };
/** What keeping a snapshot costs later, in fresh pages of memory and in garbage collection. */
const [MS_A_SNAPSHOT, MS_A_BYTE] = [0.1, 3e-6];

/** What is kept of a run, in bounded memory: some of its snapshots, its events, and its charts. */
export class History {
  readonly events = new EventLog();
  /** The points of the charts. Thinning makes a new array, which tells a feed to send them all again. */
  samples: Sample[] = [];
  latest: Snapshot | undefined;
  /** The snapshots around the tick that was last made again. */
  revisited: readonly Snapshot[] = [];
  onTick: (now: number) => void = () => undefined;
  readonly #recent: Snapshot[] = [];
  #recentBytes = 0;
  /** Evenly spaced over the whole run. When they are too many, every second one goes. */
  #checkpoints: Snapshot[] = [];
  #checkpointBytes = 0;
  #checkpointStride = FIRST_CHECKPOINT_STRIDE;
  #sampleStride = 1;
  readonly #keepingMs = new TokenBucket(KEEPING.share, KEEPING.burstMs);
  #lastCost = 0;

  constructor(
    private readonly sample: (snapshot: Snapshot) => Sample,
    /** Whether the ticks between checkpoints can be made again. If not, none are kept. */
    readonly replayable: boolean,
  ) {}

  get earliest(): Snapshot {
    return this.#checkpoints[0] ?? this.#recent[0];
  }

  /** Called for every tick. */
  observe(snapshot: Snapshot): void {
    this.latest = snapshot;
    this.events.add(snapshot.events);
    const due = (this.#checkpoints.at(-1)?.tick ?? -Infinity) + this.#checkpointStride;
    if (this.replayable && snapshot.tick >= due) this.#keepCheckpoint(snapshot);
    const now = performance.now();
    if (this.#keepingMs.level(now) > 0) this.#keepAndCharge(snapshot, now);
    this.onTick(now);
  }

  /** Keeps the latest snapshot among the recent ones, and samples it if the charts are due a point. */
  keepLatest(): void {
    const [{ latest }, recent] = [this, this.#recent];
    if (!latest || recent.at(-1) === latest) return;
    recent.push(latest);
    this.#recentBytes += bytesOf(latest);
    while (recent.length > RECENT.count || (this.#recentBytes > RECENT.bytes && recent.length > 2))
      this.#recentBytes -= bytesOf(recent.shift() as Snapshot);
    if (latest.tick < (this.samples.at(-1)?.tick ?? -Infinity) + this.#sampleStride) return;
    if (this.samples.length === MAX_SAMPLES) {
      this.samples = everySecond(this.samples);
      this.#sampleStride = Math.ceil((2 * (latest.tick - this.samples[0].tick)) / MAX_SAMPLES);
    }
    this.samples.push(this.sample(latest));
  }

  /** The last snapshot kept at or before `tick`, or else the earliest. */
  at(tick: number): Snapshot {
    return this.#stores
      .flatMap((store) => store.findLast((snapshot) => snapshot.tick <= tick) ?? [])
      .reduce((best, each) => (each.tick > best.tick ? each : best), this.earliest);
  }

  /** The first snapshot kept at or after `tick`, or else the latest. */
  from(tick: number): Snapshot {
    return this.#stores
      .flatMap((store) => store.find((snapshot) => snapshot.tick >= tick) ?? [])
      .reduce((best, each) => (each.tick < best.tick ? each : best), this.latest as Snapshot);
  }

  get #stores(): (readonly Snapshot[])[] {
    return [this.#recent, this.#checkpoints, this.revisited];
  }

  #keepCheckpoint(snapshot: Snapshot): void {
    const count = this.#checkpoints.push(snapshot);
    this.#checkpointBytes += bytesOf(snapshot);
    const isFull = count > CHECKPOINTS.count || this.#checkpointBytes > CHECKPOINTS.bytes;
    if (!isFull || count < 3) return;
    this.#checkpoints = everySecond(this.#checkpoints);
    this.#checkpointBytes = this.#checkpoints.reduce((sum, each) => sum + bytesOf(each), 0);
    this.#checkpointStride *= 2;
  }

  #keepAndCharge(snapshot: Snapshot, now: number): void {
    this.keepLatest();
    // One slow sample is more likely a pause of the whole process, so it takes two to count.
    const cost = performance.now() - now;
    const later = MS_A_SNAPSHOT + MS_A_BYTE * bytesOf(snapshot);
    this.#keepingMs.spend(Math.min(cost, this.#lastCost) + later);
    this.#lastCost = cost;
  }
}

const everySecond = <T>(items: readonly T[]): T[] => items.filter((_, i) => i % 2 === 0);

export const agentCount = ({ populations }: Snapshot): number =>
  (Object.values(populations) as Population[]).reduce((sum, { size }) => sum + size, 0);

/** Estimates a snapshot's size, as if each field took two numbers and no column were shared. */
export function bytesOf({ populations, layers, links = {} }: Snapshot): number {
  let cells = 0;
  for (const { size, fields } of Object.values(populations) as Population[])
    cells += size * (1 + 2 * Object.keys(fields).length);
  for (const { columns, rows } of Object.values(layers) as Raster[]) cells += columns * rows;
  // The ends of links are not counted, since snapshots share them.
  for (const set of Object.values(links) as Network[])
    cells += set.count() * Object.keys(set.fields).length;
  return 8 * cells;
}
