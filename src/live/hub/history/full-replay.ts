import type { Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { YieldingJob } from '../scheduling/job.js';
import type { Archive } from './archive.js';
import type { History } from './history.js';
import { Replay } from './replay.js';

/** One pass over the run. It has matched the live run's hash at the tick `verified`. */
interface Pass {
  readonly replay: Replay;
  readonly archive: Archive;
  verified: number;
}

/** Makes a past tick again from the run's start, and archives the ticks on its way for later jumps. */
export class FullReplay {
  #pass: Pass | undefined;

  constructor(
    private readonly live: Run,
    private readonly history: History,
    private readonly newArchive: () => Archive,
  ) {}

  /** The snapshot of `tick`, or nothing if the replay misses the hash of the next one that was kept. */
  *reach(tick: number): YieldingJob<Snapshot | undefined> {
    const snapshot = yield* this.#make(tick);
    if (!snapshot || tick <= (this.#pass as Pass).verified) return snapshot;
    const check = this.history.from(tick);
    if ((yield* this.#make(check.tick))?.hash !== check.hash) return undefined;
    (this.#pass as Pass).verified = check.tick;
    return snapshot;
  }

  /** Takes a replay that a jump has started on towards `tick`, for as long as its archive has room. */
  advance(tick: number, deadline: number): void {
    if (!this.#pass?.replay.canReach(tick)) return;
    const { replay, archive } = this.#pass;
    while (replay.tick < tick && !archive.overflowed && performance.now() < deadline)
      if (!step(this.#pass)) return;
  }

  close(): void {
    this.#pass?.replay.stop();
    this.#pass?.archive.close();
    this.#pass = undefined;
  }

  /** Other viewers move the same replay between two of these steps, so each step looks afresh. */
  *#make(tick: number): YieldingJob<Snapshot | undefined> {
    for (;;) {
      const pass = this.#pass;
      if (pass?.replay.tick === tick) return pass.replay.run.snapshot;
      if (pass?.archive.has(tick)) {
        const snapshot = yield* pass.archive.read(tick);
        if (snapshot && pass === this.#pass) return snapshot;
      } else if (!pass?.replay.canReach(tick)) {
        this.close();
        this.#pass = { replay: new Replay(this.live), archive: this.newArchive(), verified: -1 };
      } else if (!step(pass)) return undefined;
      yield;
    }
  }
}

function step({ replay, archive }: Pass): boolean {
  const snapshot = replay.step();
  if (snapshot) archive.add(snapshot);
  return snapshot !== undefined;
}
