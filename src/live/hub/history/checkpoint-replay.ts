import type { Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { YieldingJob } from '../scheduling/job.js';
import { bytesOf, type History } from './history.js';
import { Replay } from './replay.js';

/** The ticks on each side of the one that was sought, which are kept for stepping and for the viewer's Why panel. */
const NEARBY = { ticks: 128, bytes: 16e6 };

/** Makes a past tick again from the snapshot that was kept before it. */
export class CheckpointReplay {
  /** The stretch that a replay last came through to the right hash. It need not be checked again. */
  #verified: { from: Snapshot; to: number } | undefined;
  /** A replay that waits inside that stretch, so that playing on does not start it over. */
  #waiting: Replay | undefined;

  constructor(
    private readonly live: Run,
    private readonly history: History,
  ) {}

  /** The snapshot of `tick`, or nothing if the replay misses the hash of the next one that was kept. */
  *reach(tick: number): YieldingJob<Snapshot | undefined> {
    const { history } = this;
    const verified = this.#verified;
    const isVerified = verified !== undefined && verified.from.tick < tick && tick < verified.to;
    const [from, check] = isVerified ? [verified.from] : [history.at(tick), history.from(tick)];
    if (!isVerified || !this.#waiting?.canReach(tick)) this.close();
    const replay = this.#waiting ?? new Replay(this.live, from);
    this.#waiting = undefined;
    try {
      if (!(yield* this.#remake(replay, tick, check))) return undefined;
      this.close();
      if (check) this.#verified = { from, to: check.tick };
      else this.#waiting = replay;
      return history.at(tick);
    } finally {
      if (this.#waiting !== replay) replay.stop();
    }
  }

  close(): void {
    this.#waiting?.stop();
    this.#waiting = undefined;
  }

  /** Steps to `check`, or else to `tick`. Unless the hash differs, the history gets the ticks nearby. */
  *#remake(replay: Replay, tick: number, check: Snapshot | undefined): YieldingJob<boolean> {
    const { history } = this;
    const reach = Math.min(NEARBY.ticks, NEARBY.bytes / bytesOf(history.at(tick)));
    const isNear = (each: Snapshot): boolean => Math.abs(each.tick - tick) <= reach;
    const made = [replay.run.snapshot].filter(isNear);
    while (replay.tick < (check?.tick ?? tick)) {
      const snapshot = replay.step();
      if (!snapshot) return false;
      if (isNear(snapshot)) made.push(snapshot);
      yield;
    }
    if (check && replay.run.snapshot.hash !== check.hash) return false;
    const earlier = history.revisited.filter((each) => each.tick < made[0].tick && isNear(each));
    history.revisited = [...earlier, ...made];
    return true;
  }
}
