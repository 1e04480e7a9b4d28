import { Subscription, type Observable } from 'rxjs';
import { SimulationError } from '../../streams/run/engine.js';
import { Run } from '../../streams/run/run.js';
import { teamsIn } from '../../strategy/team/team-state.js';
import { messageOf } from '../../base/errors.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { mapValues } from '../../base/map-values.js';
import type { Game, Sample, Scene, Status, TeamReading } from '../protocol/protocol.js';
import type { ViewOptions } from '../view.js';
import { Styler } from './styler.js';
import { History } from './history.js';
import { endingOf } from './narration.js';
import { sceneOf } from './scene.js';

/** One run, with what its viewers have in common. */
export class LiveRun {
  readonly run: Run | undefined;
  readonly history = new History((snapshot) => this.sample(snapshot));
  readonly styler: Styler;
  readonly subscription = new Subscription();
  #scene: Scene | undefined;
  #error: Status['error'];
  #ending: string | undefined;
  #done = false;

  constructor(
    source: Run | Observable<Snapshot>,
    readonly view: ViewOptions,
    /** Whether the hub made the run, and so may end it. */
    readonly owned: boolean,
    /** The game that the run repeats. */
    readonly replayed?: Pick<Game, 'hash'>,
  ) {
    this.run = source instanceof Run ? source : undefined;
    this.styler = new Styler(view, this.run?.params ?? {});
    this.subscription.add(
      (source instanceof Run ? source.world$ : source).subscribe({
        next: (snapshot) => this.history.observe(snapshot),
        complete: () => (this.#done = true),
        error: (error) => {
          this.#done = true;
          const { tick, agent } =
            error instanceof SimulationError ? error : ({} as SimulationError);
          this.#error = { message: messageOf(error), tick, agent };
        },
      }),
    );
  }

  /** There is one once there is a snapshot. */
  get scene(): Scene {
    return (this.#scene ??= sceneOf(this, this.view));
  }

  get status(): Status {
    const { run, history, replayed } = this;
    const latest = history.latest as Snapshot;
    return {
      playing: run?.pacer.hosted === false ? run.playing : !this.#done,
      done: this.#done,
      speed: run?.speed ?? 1,
      ticks: [history.snapshots[0].tick, latest.tick],
      exact: this.#done && replayed ? latest.hash === replayed.hash : undefined,
      ending: this.#done && !this.#error ? (this.#ending ??= this.#tellEnding(latest)) : undefined,
      error: this.#error,
    };
  }

  /** A metric that throws is reported, and the run goes on. */
  sample(snapshot: Snapshot): Sample {
    const { tick, time } = snapshot;
    const defined = this.run?.definition.metrics ?? {};
    const metrics: Record<string, number> = {};
    for (const name of Object.keys(defined))
      try {
        metrics[name] = Number(defined[name](snapshot));
      } catch (error) {
        metrics[name] = NaN;
        this.#error ??= { message: `Tick ${tick}, metric "${name}": ${messageOf(error)}`, tick };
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
    if (this.owned) this.run?.stop();
  }

  #tellEnding(last: Snapshot): string | undefined {
    const { view, run } = this;
    return view.ending && endingOf(view, last, run?.params ?? {}, this.sample(last).metrics);
  }
}

/** A model with no teams may have a state of its own by that name. */
function teamsOf(snapshot: Snapshot): Sample['teams'] {
  const teams: Record<string, TeamReading> = {};
  for (const [name, team] of Object.entries(teamsIn(snapshot) ?? {}))
    if (team?.rivals && team.expected)
      teams[name] = {
        strategy: team.strategy,
        beliefs: mapValues(team.rivals, ({ belief }) => belief),
        scores: mapValues(team.scores, ({ mean, error }) => ({ mean, error })),
        expected: mapValues(team.expected, (mean) => ({ mean })),
      };
  return teams;
}
