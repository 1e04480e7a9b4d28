import { SimulationError } from '../../../streams/run/engine.js';
import { FEW_TURNS } from '../../../streams/run/resume.js';
import { run, type Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { agentCount, bytesOf, type History } from './history.js';
import { workOn, type Job } from '../scheduling/job.js';

/** The ticks on each side of the one that was sought, which are kept for stepping and for Why. */
const NEARBY = { ticks: 128, bytes: 16e6 };
/** The replays that stand ready along a run whose snapshots lack some of its state. */
const STANDING = { count: 32, bytes: 64e6, turnsApart: FEW_TURNS / 2 };

/** A second run, which repeats the live one. */
interface Replay {
  readonly running: Run;
  /** The live run's tick and its number of commands, when the replay took those over. */
  readonly horizon: number;
  readonly commandCount: number;
}

/**
 * Makes any past tick of a run again. It starts from the snapshot that was kept before the tick, and
 * trusts the result only if it comes to the hash of the one that was kept after.
 *
 * State in an RxJS operator or a closure cannot be copied, so a model that has any is replayed from
 * its start. To keep that short, replays are left standing along the run.
 */
export class Rewinder {
  /** Whether even a replay from the start came out otherwise, so that only kept ticks can be shown. */
  unrepeatable = false;
  #closuresHoldState = false;
  #standing: Replay[] = [];
  /** The stretch that a replay from a snapshot last came through unchanged. */
  #proven: { from: Snapshot; to: number } | undefined;
  #preparing: Job | undefined;

  constructor(
    private readonly live: Run,
    private readonly history: History,
  ) {}

  /** The snapshot of `tick`. If that cannot be made, the last one kept before it. */
  *reach(tick: number): Job<Snapshot> {
    const kept = this.history.at(tick);
    if (kept.tick >= tick || this.unrepeatable) return kept;
    this.#stopPreparing();
    if (!this.#needsStart) {
      if (yield* this.#fromSnapshot(kept, tick)) return this.history.at(tick);
      this.#closuresHoldState = true;
      this.close();
    }
    this.unrepeatable = !(yield* this.#fromStart(kept, tick));
    return this.history.at(tick);
  }

  /** Each snapshot of a new replay, from the run's start. It ends early if the replay does. */
  *repeat(): Generator<Snapshot> {
    const { running } = this.#begin(this.live.origin);
    try {
      for (let each: Snapshot | undefined = running.snapshot; each; each = stepOf(running))
        yield each;
    } finally {
      running.stop();
    }
  }

  /** Spends idle time on the replays that should stand along the run, if it needs any. */
  prepare(deadline: number): void {
    if (!this.#needsStart || this.unrepeatable) return;
    if (workOn((this.#preparing ??= this.#fillGap()), deadline)) this.#preparing = undefined;
  }

  close(): void {
    this.#stopPreparing();
    for (const { running } of this.#standing.splice(0)) running.stop();
  }

  get #needsStart(): boolean {
    return this.#closuresHoldState || this.live.engine.needsReplay;
  }

  *#fromSnapshot(kept: Snapshot, tick: number): Job<boolean> {
    const proven = this.#proven;
    const isProven = proven !== undefined && proven.from.tick < tick && tick < proven.to;
    const [from, proof] = isProven ? [proven.from] : [kept, this.history.from(tick)];
    const replay = (isProven && this.#take(from.tick, tick)) || this.#begin(from);
    this.close();
    const matched = yield* this.#remake(replay, tick, proof);
    if (matched && proof) this.#proven = { from, to: proof.tick };
    if (matched && !proof) this.#standing.push(replay);
    else replay.running.stop();
    return matched;
  }

  *#fromStart(kept: Snapshot, tick: number): Job<boolean> {
    const replay = this.#take(0, tick) ?? this.#begin(this.live.origin);
    const proof = kept === this.history.earliest ? this.history.from(tick) : kept;
    try {
      return yield* this.#remake(replay, tick, proof);
    } finally {
      this.#leave(replay);
    }
  }

  /** Steps past `tick` and `proof`. If it meets the proof's hash, the history gets the ticks nearby. */
  *#remake({ running }: Replay, tick: number, proof: Snapshot | undefined): Job<boolean> {
    const { history } = this;
    const fitting = NEARBY.bytes / bytesOf(history.at(tick));
    const isNear = (each: Snapshot): boolean =>
      Math.abs(each.tick - tick) <= Math.min(NEARBY.ticks, fitting);
    const made = [running.snapshot].filter(isNear);
    while (running.snapshot.tick < Math.max(tick, proof?.tick ?? 0)) {
      const snapshot = stepOf(running);
      if (!snapshot || (snapshot.tick === proof?.tick && snapshot.hash !== proof.hash))
        return false;
      if (isNear(snapshot)) made.push(snapshot);
      yield;
    }
    const earlier = history.revisited.filter((each) => each.tick < made[0].tick && isNear(each));
    history.revisited = [...earlier, ...made];
    return true;
  }

  /** Brings a replay to the last stretch of the run that has none. */
  *#fillGap(): Job {
    const spacing = this.#spacing;
    const filled = new Set(this.#standing.map((replay) => stretchOf(replay, spacing)));
    let stretch = Math.floor(((this.history.latest as Snapshot).tick - 1) / spacing);
    while (filled.has(stretch)) stretch--;
    const tick = stretch * spacing;
    if (tick <= this.history.earliest.tick) return;
    const replay = this.#take(0, tick) ?? this.#begin(this.live.origin);
    try {
      while (replay.running.snapshot.tick < tick && !this.unrepeatable) {
        this.unrepeatable = !stepOf(replay.running);
        yield;
      }
    } finally {
      this.#leave(replay);
    }
  }

  /** The ticks between standing replays. As a power of two, it seldom changes while the run grows. */
  get #spacing(): number {
    const latest = this.history.latest as Snapshot;
    const count = Math.max(2, Math.min(STANDING.count, STANDING.bytes / bytesOf(latest)));
    const quick = STANDING.turnsApart / 2 / (agentCount(latest) + 10);
    return 2 ** Math.ceil(Math.log2(Math.max(1, quick, latest.tick / count)));
  }

  #stopPreparing(): void {
    this.#preparing?.return();
    this.#preparing = undefined;
  }

  #begin(from: Snapshot | undefined): Replay {
    const { model, seed, params, commands, snapshot, questions } = this.live;
    // Past the live run's tick, a replay would put questions of its own to the deciders.
    const ticks = questions.possible ? snapshot.tick : undefined;
    const running = run(model, { seed, params, commands, from, ticks });
    running.refusal$.subscribe();
    return { running, horizon: snapshot.tick, commandCount: commands.length };
  }

  /** The standing replay that is nearest before `tick`, and not before `earliest`. */
  #take(earliest: number, tick: number): Replay | undefined {
    const { commands, questions } = this.live;
    const index = this.#standing.findLastIndex(
      ({ running: { snapshot }, horizon, commandCount }) =>
        earliest <= snapshot.tick &&
        snapshot.tick <= tick &&
        (tick <= horizon || (commandCount === commands.length && !questions.possible)),
    );
    return index < 0 ? undefined : this.#standing.splice(index, 1)[0];
  }

  /** Leaves a replay standing. Of those in one stretch, only it and the earliest stay. */
  #leave(replay: Replay): void {
    const spacing = this.#spacing;
    const all = [...this.#standing, replay].sort(
      (a, b) => a.running.snapshot.tick - b.running.snapshot.tick,
    );
    const stays = (each: Replay, i: number): boolean =>
      each === replay || i === 0 || stretchOf(each, spacing) > stretchOf(all[i - 1], spacing);
    this.#standing = all.filter((each, i) => stays(each, i) && !each.running.done);
    for (const each of all) if (!this.#standing.includes(each)) each.running.stop();
  }
}

/** The multiple of `spacing` that a replay is nearest to. */
const stretchOf = ({ running }: Replay, spacing: number): number =>
  Math.round(running.snapshot.tick / spacing);

/** The next snapshot. A replay that ends or fails has parted from the live run, and gives none. */
function stepOf(running: Run): Snapshot | undefined {
  try {
    return running.done ? undefined : running.step();
  } catch (error) {
    if (error instanceof SimulationError) return undefined;
    throw error;
  }
}
