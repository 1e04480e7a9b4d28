import type { Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { YieldingJob } from '../scheduling/job.js';
import { TokenBucket } from '../scheduling/token-bucket.js';
import { Archive } from './archive.js';
import type { ByteStore } from './byte-store.js';
import { CheckpointReplay } from './checkpoint-replay.js';
import { FullReplay } from './full-replay.js';
import type { History } from './history.js';

/** Archiving takes at most this share of real time, after a first burst. Past that, it leaves gaps. */
const ARCHIVING = { share: 1 / 3, burstMs: 500 };

/**
 * Gives any past tick of a run.
 *
 * Most runs are made again from the nearest checkpoint. A snapshot lacks the state of RxJS's operators
 * and of closures, so a run that has any cannot be, and its ticks are archived as they come. The engine
 * knows of operators from the start, but a closure shows only when a replay misses its hash. Ticks
 * that the archive lacks are made again from the run's start.
 */
export class Rewinder {
  /** Whether even a replay from the start came out otherwise, so that only kept ticks can be shown. */
  unrepeatable = false;
  /** Whether a replay from a checkpoint has missed its hash, in this run or in the one that it replaced. */
  closuresHoldState = false;
  readonly #archive: Archive;
  readonly #fromCheckpoint: CheckpointReplay;
  readonly #fromStart: FullReplay;
  readonly #archivingMs = new TokenBucket(ARCHIVING.share, ARCHIVING.burstMs);
  #inGap = false;

  constructor(
    private readonly live: Run,
    private readonly history: History,
    openStore: () => ByteStore,
  ) {
    const newArchive = (): Archive => new Archive(live.definition.space, openStore);
    this.#archive = newArchive();
    this.#fromCheckpoint = new CheckpointReplay(live, history);
    this.#fromStart = new FullReplay(live, history, newArchive);
  }

  /** Whether the run is known to have state that its snapshots lack. */
  get hasHiddenState(): boolean {
    return this.closuresHoldState || this.live.engine.needsReplay;
  }

  /** Called for every tick of the live run. */
  observe(snapshot: Snapshot): void {
    if (!this.hasHiddenState) return;
    const [bucket, start] = [this.#archivingMs, performance.now()];
    const level = bucket.level(start);
    // A gap lasts until the bucket is full again, since each new stretch starts with a whole snapshot.
    this.#inGap = this.#inGap ? level < bucket.capacity : level <= 0;
    if (this.#inGap) return;
    this.#archive.add(snapshot);
    bucket.spend(performance.now() - start);
  }

  /** The snapshot of `tick`. If that cannot be made, the last one kept before it. */
  *reach(tick: number): YieldingJob<Snapshot> {
    const kept = this.history.at(tick);
    if (kept.tick >= tick) return kept;
    let snapshot = yield* this.#archive.read(tick);
    if (!snapshot && !this.hasHiddenState) {
      snapshot = yield* this.#fromCheckpoint.reach(tick);
      if (!snapshot) this.closuresHoldState = true;
    }
    if (snapshot ?? this.unrepeatable) return snapshot ?? kept;
    snapshot = yield* this.#fromStart.reach(tick);
    if (snapshot) return snapshot;
    this.unrepeatable = true;
    return kept;
  }

  /** Once a jump has needed a replay from the start, spends idle time on the other ticks that do. */
  prepare(deadline: number): void {
    if (!this.hasHiddenState || this.unrepeatable) return;
    const missing = Math.min(this.#archive.completeFrom, this.live.snapshot.tick);
    this.#fromStart.advance(missing, deadline);
  }

  close(): void {
    for (const part of [this.#archive, this.#fromCheckpoint, this.#fromStart]) part.close();
  }
}
