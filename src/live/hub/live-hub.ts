import { interval, isObservable, type Observable, type Subscription } from 'rxjs';
import { replay as replayCheckpoint } from '../../experiments/checkpoint/fork.js';
import { Model, type Commands } from '../../streams/run/model.js';
import type { Checkpoint } from '../../streams/run/resume.js';
import { run, Run, type RunOptions } from '../../streams/run/run.js';
import { fail, show, trueOrFalse } from '../../base/errors.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { nameList } from '../../base/options.js';
import { mapValues } from '../../base/map-values.js';
import { frameOf, unmetIn, type FrameOptions } from '../protocol/frames.js';
import type { Game, Update } from '../protocol/protocol.js';
import type { Request } from '../protocol/requests.js';
import type { View, ViewOptions } from '../view.js';
import { speedOf } from './scene.js';
import { ViewerSession, type Link } from './viewer-session.js';
import { LiveRun } from './live-run.js';
import { checkView } from './check-view.js';

/** Viewers can restart a model, pause and step a run, and only watch a stream of snapshots. */
export type Watchable<
  P = Record<string, unknown>,
  M extends string = string,
  C extends Commands = Commands,
> = Model<P, M, C> | Run<P, M, C> | Observable<Snapshot>;

export interface LiveOptions<P = Record<string, unknown>> extends FrameOptions {
  view?: View;
  /** For a model: the seed and parameters of its first run, or else a saved run to replay. */
  seed?: string | number;
  params?: Partial<P>;
  replay?: Game | Checkpoint;
  /** Whether it waits for `play`. By default a model starts with its first viewer. */
  paused?: boolean;
}

export const LIVE_KEYS = ['view', 'seed', 'params', 'replay', 'paused', 'include'];
/** Shorter than a screen's frame, so that ticks at 60 Hz do not fall into every second update. */
const UPDATE_MS = 10;
const MAX_GAMES = 100;
const MAX_COMMANDS_A_TICK = 1000;

/** Shows a run to any number of viewers, over any transport, and does what they ask. */
export class LiveHub {
  current: LiveRun;
  readonly #view: ViewOptions;
  readonly #sessions = new Set<ViewerSession>();
  readonly #games = new Map<number, Game>();
  #gameCount = 0;
  #updatedAt = 0;
  #ended: LiveRun | undefined;
  #timer: Subscription | undefined;
  /** Whether to play as soon as there is a viewer. */
  #eager: boolean;

  constructor(
    private readonly subject: Watchable,
    readonly options: LiveOptions,
  ) {
    const { view, seed, params, replay, paused = false } = options;
    trueOrFalse(paused, '"paused"');
    if (options.include !== undefined) nameList(options.include, '"include"');
    if (replay && (seed ?? params) !== undefined)
      fail('A replay has its own seed and parameters. Leave out seed and params.');
    this.#view = view ?? {};
    this.#eager = subject instanceof Model && !paused;
    if (subject instanceof Model) {
      if (view && view.model !== subject.name)
        fail(`This view is of model "${view.model}", not "${subject.name}".`);
      this.current = this.#start({ seed, params: { ...view?.params, ...params } }, replay);
      const { keys, params: values } = this.current.scene;
      const played = Object.entries(keys?.params ?? {}).some(([name, v]) => values[name] === v);
      if (played && !replay) this.#eager = false;
    } else if (subject instanceof Run || isObservable(subject)) {
      if ((seed ?? params ?? replay) !== undefined)
        fail('A seed, parameters or a replay need a model. A run has its own already.');
      if (paused && !(subject instanceof Run)) fail('A stream cannot be paused. Serve its run.');
      if (paused) (subject as Run).pause();
      this.current = new LiveRun(subject, this.#view, false);
      this.#follow(this.current);
    } else fail(`Expected a model, a run or its world$, not ${show(subject)}.`);
    const { latest } = this.current.history;
    if (latest && options.include) unmetIn(latest, frameOf(latest, options), options.include);
  }

  join(link: Link): ViewerSession {
    const session = new ViewerSession(this, link);
    this.#sessions.add(session);
    this.#timer ??= interval(UPDATE_MS).subscribe(() => this.#update());
    if (this.#eager) this.current.run?.play();
    this.#eager = false;
    session.update();
    return session;
  }

  /** A run that the hub made waits while nobody watches. */
  leave(session: ViewerSession): void {
    session.close();
    if (!this.#sessions.delete(session) || this.#sessions.size > 0) return;
    this.#timer?.unsubscribe();
    this.#timer = undefined;
    const { owned, run } = this.current;
    this.#eager = owned && run?.playing === true;
    if (this.#eager) run?.pause();
  }

  close(): void {
    for (const session of this.#sessions) this.leave(session);
    this.current.close();
  }

  /** Carries out a request that concerns every viewer. */
  control(request: Request): void {
    const running =
      this.current.run ?? fail('This stream can only be watched. Serve the run to control it.');
    if (running.pacer.hosted && ['play', 'pause', 'speed', 'step'].includes(request.type))
      fail('This run is inside a game, whose own loop keeps its time. Pause or step the game.');
    switch (request.type) {
      case 'play':
        return void running.play();
      case 'pause':
        return running.pause();
      case 'speed':
        return void (running.speed = request.speed === 'max' ? Infinity : request.speed);
      case 'step':
        running.pause();
        try {
          for (let left = request.ticks ?? 1; left > 0; left--) {
            running.step();
            this.current.history.keepLatest();
          }
        } catch (error) {
          if (error !== running.error) throw error; // The status tells of a failed run.
        }
        return;
      case 'command':
        if (this.current.replayed) fail('A replay takes no commands. Restart to play.');
        if (!running.playing && running.inbox.waiting.length >= MAX_COMMANDS_A_TICK)
          fail(`At most ${MAX_COMMANDS_A_TICK} commands can wait while the run is paused.`);
        // A key that is pressed as the game ends is no fault.
        return running.done ? undefined : running.send(request.name, request.payload);
      case 'restart': {
        const given = mapValues(request.params ?? {}, (value, name) =>
          typeof value === 'string' ? running.model.parse(name, value) : value,
        );
        const options = { seed: request.seed, params: { ...running.params, ...given } };
        return this.#replace(this.#start(options), request.paused);
      }
      case 'replay': {
        const game = this.#games.get(request.game) ?? fail(`Game ${request.game} is not kept.`);
        return this.#replace(this.#start({}, game));
      }
    }
  }

  /** Keeps the run so far, under a number by which it can be replayed. */
  save(): Update['game'] {
    const game = this.current.game();
    if (!game) return undefined;
    const number = ++this.#gameCount;
    this.#games.set(number, game).delete(number - MAX_GAMES);
    return { ...game, number };
  }

  #start(options: RunOptions, saved?: Game | Checkpoint): LiveRun {
    if (!(this.subject instanceof Model))
      fail('Only a model can be restarted. Serve the model in place of its run.');
    const running = saved ? rerun(this.subject, saved) : run(this.subject, options);
    checkView(this.#view, running);
    running.speed = speedOf(running, this.#view);
    return this.#follow(new LiveRun(running, this.#view, true, saved));
  }

  #replace(next: LiveRun, paused = false): void {
    const { run: before, scene } = this.current;
    this.current.close();
    this.current = next;
    if (before && next.run) next.run.speed = (before.speed / scene.speed) * next.scene.speed;
    if (!paused) next.run?.play();
  }

  #follow(current: LiveRun): LiveRun {
    // A run that plays flat out keeps the timer waiting, so its own ticks send updates too.
    current.history.onTick = (now) => {
      if (now - this.#updatedAt >= UPDATE_MS && current.run?.playing) this.#update();
    };
    current.subscription.add(
      current.run?.refusal$.subscribe(({ name, reason }) => {
        for (const session of this.#sessions)
          session.notify(`Command "${name}" was refused: ${reason}`);
      }),
    );
    return current;
  }

  #update(): void {
    const { current } = this;
    this.#updatedAt = performance.now();
    if (current.run?.done && this.#ended !== current && !current.replayed) {
      this.#ended = current;
      const game = this.save();
      for (const session of this.#sessions) session.game = game;
    }
    for (const session of this.#sessions) session.update();
  }
}

function rerun(model: Model, saved: Game | Checkpoint): Run {
  if ('snapshot' in saved) return replayCheckpoint(model, saved);
  const { seed, params, commands, ticks } = saved;
  return run(model, { seed, params, commands, ticks });
}
