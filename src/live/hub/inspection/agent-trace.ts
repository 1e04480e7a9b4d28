import type { Subscription } from 'rxjs';
import type { Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { agentCount } from '../history/history.js';
import { Replay } from '../history/replay.js';
import type { LiveRun } from '../run/live-run.js';
import { workOn, type YieldingJob } from '../scheduling/job.js';
import { agentTicksOf, decides, type AgentTick } from './agent-ticks.js';

/** How many of an agent's latest ticks are shown as marbles. */
export const MARBLES = 16;
const MAX_KEPT = 1000;
/** The most ticks, and agent turns, that are traced to explain one tick in the past. */
const TRACED = { ticks: 240, turns: 60_000 };
/** A replay that needs more agent turns than this to get to those ticks works in the background. */
const MAX_TURNS_AT_ONCE = 100_000;

/**
 * What happened to one agent, tick by tick. It traces the live run from now on, and replays earlier
 * ticks with the agent traced. Those count only if the replay comes to the hash of the tick on show.
 */
export class AgentTrace {
  readonly #ticks = new Map<number, AgentTick>();
  readonly #subscription: Subscription | undefined;
  /** The tick that it was last asked to explain. */
  #explained: number | undefined;
  #job: YieldingJob | undefined;
  /** A replay from the run's start. It is kept, so that a later tick costs only the way from here. */
  #fromStart: Replay | undefined;

  constructor(
    private readonly id: number,
    private readonly live: LiveRun,
  ) {
    const { run } = live;
    this.#subscription = run && agentTicksOf(run, id).subscribe((each) => this.#keep(each));
  }

  /** Whether a replay is on its way in the background. */
  get pending(): boolean {
    return this.#job !== undefined;
  }

  /** The ticks that lead up to `snapshot` without a gap. A run that plays is replayed only at first. */
  upTo(snapshot: Snapshot, playing: boolean): AgentTick[] {
    if (this.#explained !== snapshot.tick) {
      this.#dropJob();
      if (!playing || this.#explained === undefined) this.#explain(snapshot, playing);
    }
    return this.#known(snapshot.tick);
  }

  /** Gets on with the replay in the background. */
  work(deadline: number): void {
    if (this.#job && workOn(this.#job, deadline)) this.#job = undefined;
  }

  close(): void {
    this.#subscription?.unsubscribe();
    this.#dropJob();
    this.#fromStart?.stop();
  }

  #dropJob(): void {
    if (this.#job) this.#explained = NaN;
    this.#job?.return();
    this.#job = undefined;
  }

  #keep(each: AgentTick): void {
    const ticks = this.#ticks;
    ticks.delete(each.tick);
    ticks.set(each.tick, each);
    if (ticks.size > MAX_KEPT) ticks.delete(ticks.keys().next().value as number);
  }

  #known(tick: number): AgentTick[] {
    const known: AgentTick[] = [];
    for (let at = tick; this.#ticks.has(at); at--) known.push(this.#ticks.get(at) as AgentTick);
    return known.reverse();
  }

  #explain(snapshot: Snapshot, playing: boolean): void {
    this.#explained = snapshot.tick;
    const affordable = Math.ceil(TRACED.turns / agentCount(snapshot));
    const count = Math.min(snapshot.tick, TRACED.ticks, affordable);
    const known = this.#known(snapshot.tick);
    const needed = Math.max(Math.min(count, MARBLES), known.some(decides) ? 0 : count / 2);
    const { run } = this.live;
    if (known.length >= needed || !run?.inbox.logged) return;
    const job = this.#retrace(run, snapshot, snapshot.tick - count);
    if (workOn(job, Infinity)) return;
    this.#job = job;
    if (playing) this.#dropJob();
  }

  /** Traces the ticks after `first`, up to `last`. It yields `'wait'` before a long replay. */
  *#retrace(run: Run, last: Snapshot, first: number): YieldingJob {
    const { history, hasHiddenState, unrepeatable } = this.live;
    const from = history.at(first);
    if (!hasHiddenState && from.tick < last.tick) {
      const replay = new Replay(run, from);
      try {
        if (yield* this.#follow(replay, first, last)) return;
      } finally {
        replay.stop();
      }
    }
    if (unrepeatable) return;
    const earlier = this.#fromStart;
    const canGoOn =
      earlier?.canReach(last.tick) &&
      earlier.tick < last.tick &&
      (earlier.tick <= first || this.#ticks.has(earlier.tick));
    const replay = (this.#fromStart = earlier && canGoOn ? earlier : new Replay(run));
    if (replay !== earlier) earlier?.stop();
    yield* this.#follow(replay, first, last);
  }

  /** Returns whether the replay came to the hash of `last`. */
  *#follow(replay: Replay, first: number, last: Snapshot): YieldingJob<boolean> {
    if ((first - replay.tick) * agentCount(last) > MAX_TURNS_AT_ONCE) yield 'wait';
    for (; replay.tick < first; yield) if (!replay.step()) return false;
    const traced: AgentTick[] = [];
    const tracing = agentTicksOf(replay.run, this.id).subscribe((each) => traced.push(each));
    while (replay.tick < last.tick && replay.step());
    tracing.unsubscribe();
    if (replay.run.snapshot.hash !== last.hash) return false;
    for (const each of traced) this.#keep(each);
    return true;
  }
}
