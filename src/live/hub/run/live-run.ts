import { Subscription, type Observable } from 'rxjs';
import { Run } from '../../../streams/run/run.js';
import { teamsIn } from '../../../strategy/team/team-state.js';
import { messageOf } from '../../../base/errors.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { mapValues } from '../../../base/map-values.js';
import type { Failure, Game, Sample, Scene, Status, TeamReading } from '../../protocol/protocol.js';
import { waitsForPlayer } from '../../protocol/human-player.js';
import type { ViewOptions } from '../../view/view.js';
import { Styler } from '../display/styler.js';
import { blobStore } from '../history/byte-store.js';
import { History } from '../history/history.js';
import type { YieldingJob } from '../scheduling/job.js';
import { endingOf } from '../display/narration.js';
import { Replay } from '../history/replay.js';
import { Rewinder } from '../history/rewinder.js';
import { sceneOf } from '../display/scene.js';
import { failureOf } from './failure.js';
import type { Platform } from './platform.js';

interface LiveRunOptions {
  /** Whether the hub made the run, and so may end it. */
  readonly owned: boolean;
  /** The end of the game that the run repeats. */
  readonly replayed?: Pick<Game, 'ticks' | 'hash'>;
  readonly platform: Platform;
}

/** The points that a chart gets of a stretch that was run flat out, to catch up. */
const CATCH_UP_SAMPLES = 400;

/** One run, with what its viewers have in common. */
export class LiveRun {
  readonly run: Run | undefined;
  readonly owned: boolean;
  readonly replayed: LiveRunOptions['replayed'];
  readonly history: History;
  readonly styler: Styler;
  readonly subscription = new Subscription();
  readonly #platform: Platform;
  readonly #rewinder: Rewinder | undefined;
  #scene: Scene | undefined;
  #error: Failure | undefined;
  #ending: string | undefined;
  #done = false;

  constructor(
    source: Run | Observable<Snapshot>,
    readonly view: ViewOptions,
    { owned, replayed, platform }: LiveRunOptions,
  ) {
    const run = (this.run = source instanceof Run ? source : undefined);
    const { locate, openStore = blobStore } = platform;
    [this.owned, this.replayed, this.#platform] = [owned, replayed, platform];
    this.history = new History((snapshot) => this.sample(snapshot), run?.inbox.logged ?? false);
    this.#rewinder = run?.inbox.logged ? new Rewinder(run, this.history, openStore) : undefined;
    this.styler = new Styler(view, run?.params ?? {}, locate);
    this.subscription.add(
      (source instanceof Run ? source.world$ : source).subscribe({
        next: (snapshot) => {
          this.#rewinder?.observe(snapshot);
          this.history.observe(snapshot);
        },
        complete: () => (this.#done = true),
        error: (error) => {
          this.#done = true;
          this.#error = failureOf(error, locate);
        },
      }),
    );
  }

  /** What stays the same throughout the run. It can be read only after the first snapshot. */
  get scene(): Scene {
    return (this.#scene ??= sceneOf(this.history.latest as Snapshot, this));
  }

  get status(): Status {
    const { run, history, replayed } = this;
    const latest = history.latest as Snapshot;
    return {
      playing: run?.pacer.hosted === false ? run.playing : !this.#done,
      done: this.#done,
      speed: run?.speed ?? 1,
      ticks: [history.earliest.tick, latest.tick],
      last: this.#done ? latest.tick : undefined,
      exact: this.#done && replayed ? latest.hash === replayed.hash : undefined,
      ending: this.#done && !this.#error ? (this.#ending ??= this.#tellEnding(latest)) : undefined,
      error: this.#error,
    };
  }

  /** Whether a person steers a player in it. */
  get isGame(): boolean {
    return !this.replayed && waitsForPlayer(this.scene);
  }

  /** Whether the run is known to have state that its snapshots lack. */
  get hasHiddenState(): boolean {
    return this.#rewinder?.hasHiddenState ?? false;
  }

  /** Whether the run came out otherwise when it was made again. */
  get unrepeatable(): boolean {
    return this.#rewinder?.unrepeatable ?? false;
  }

  /** Has this run archived from its start if `earlier`, a run of the same code, turned out to need that. */
  learnFrom(earlier: LiveRun): void {
    if (this.#rewinder && earlier.#rewinder?.closuresHoldState)
      this.#rewinder.closuresHoldState = true;
  }

  /** Makes one tick. The status tells if that fails. */
  step(): void {
    try {
      this.run?.step();
    } catch (error) {
      if (error !== this.run?.error) throw error;
    }
  }

  /** The snapshot of any tick, or of the nearest that there is. Only the hub's own run is moved on. */
  *reach(tick: number): YieldingJob<Snapshot> {
    const { run, history } = this;
    const stride = Math.ceil(tick / CATCH_UP_SAMPLES);
    while (run && this.owned && !run.done && run.snapshot.tick < tick) {
      if (!run.questions.pending) this.step();
      if (run.snapshot.tick % stride === 0) history.keepLatest();
      yield run.questions.pending ? 'wait' : undefined;
    }
    history.keepLatest();
    const kept = history.at(tick);
    if (kept === history.latest || !this.#rewinder) return kept;
    return yield* this.#rewinder.reach(tick);
  }

  /** The run's snapshots, made again from its start. A run with no log has none. */
  *repeat(): Generator<Snapshot> {
    if (!this.run?.inbox.logged) return;
    const replay = new Replay(this.run);
    try {
      for (let each: Snapshot | undefined = replay.run.snapshot; each; each = replay.step())
        yield each;
    } finally {
      replay.stop();
    }
  }

  /** Uses idle time to make the past quicker to reach. */
  prepare(deadline: number): void {
    if (this.owned && !this.run?.playing) this.#rewinder?.prepare(deadline);
  }

  /** Wraps another run that the hub made, such as a fork, with the same view. */
  sibling(running: Run): LiveRun {
    const sibling = new LiveRun(running, this.view, { owned: true, platform: this.#platform });
    sibling.learnFrom(this);
    return sibling;
  }

  /** The metrics and teams of a snapshot. A metric that throws is reported, and the run goes on. */
  sample(snapshot: Snapshot): Sample {
    const { tick, time } = snapshot;
    const defined = this.run?.definition.metrics ?? {};
    const metrics: Record<string, number> = {};
    for (const name of Object.keys(defined))
      try {
        metrics[name] = Number(defined[name](snapshot));
      } catch (error) {
        metrics[name] = NaN;
        const message = `Tick ${tick}, metric "${name}": ${messageOf(error)}`;
        this.#error ??= { message, tick, place: this.#platform.locate?.(error) };
      }
    return { tick, time, metrics, teams: teamsOf(snapshot) };
  }

  /** The run so far, if it can be replayed. */
  game(): Game | undefined {
    const { run } = this;
    if (!run?.inbox.logged || run.origin) return undefined;
    const { seed, params, commands, snapshot } = run;
    const { metrics } = this.sample(snapshot);
    return { seed, params, commands, ticks: snapshot.tick, hash: snapshot.hash, metrics };
  }

  close(): void {
    this.subscription.unsubscribe();
    this.#rewinder?.close();
    if (this.owned) this.run?.stop();
  }

  #tellEnding(last: Snapshot): string | undefined {
    const { view, run } = this;
    return view.ending && endingOf(view, last, run?.params ?? {}, this.sample(last).metrics);
  }
}

function teamsOf(snapshot: Snapshot): Sample['teams'] {
  const teams: Record<string, TeamReading> = {};
  for (const [name, team] of Object.entries(teamsIn(snapshot)))
    if (team)
      teams[name] = {
        strategy: team.strategy,
        beliefs: mapValues(team.rivals, ({ belief }) => belief),
        scores: mapValues(team.scores, ({ mean, error }) => ({ mean, error })),
        expected: mapValues(team.expected, (mean) => ({ mean })),
      };
  return teams;
}
