import { interval, isObservable, type Subscription } from 'rxjs';
import { fail, show, trueOrFalse } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import { nameList } from '../../base/options.js';
import { Model } from '../../streams/run/model.js';
import { Run } from '../../streams/run/run.js';
import type { Bookmark } from '../protocol/bookmark.js';
import { frameOf, unmetIn } from '../protocol/frames.js';
import type { Failure, Game, Update } from '../protocol/protocol.js';
import type { Request } from '../protocol/requests.js';
import type { LiveOptions, Watchable } from './options.js';
import { LiveRun } from './run/live-run.js';
import type { Platform } from './run/platform.js';
import { parsed } from './run/params.js';
import { RunFactory } from './run/run-factory.js';
import { ViewerSession, type Hub } from './session/viewer-session.js';
import type { ViewerChannel } from '../protocol/endpoint.js';

/** Shorter than a screen's frame, so that ticks at 60 Hz do not fall into every second update. */
const UPDATE_MS = 10;
/** How long the hub replays before it answers its viewers again, and how long when nobody waits for it. */
const [WORK_MS, IDLE_WORK_MS] = [30, 12];
const MAX_GAMES = 100;
const MAX_COMMANDS_A_TICK = 1000;

/** Shows a run to any number of viewers, over any transport, and does what they ask. */
export class LiveHub implements Hub {
  current: LiveRun;
  /** Why an edit of the model's files did not load, while the code before it is still on show. */
  loadFailure: Failure | undefined;
  readonly #factory: RunFactory | undefined;
  readonly #sessions = new Set<ViewerSession>();
  readonly #games = new Map<number, Game>();
  #updatedAt = 0;
  #ended: LiveRun | undefined;
  #timer: Subscription | undefined;
  /** Whether to play as soon as there is a viewer. */
  #playsOnJoin = false;

  constructor(
    subject: Watchable,
    readonly options: LiveOptions,
    /** With a bookmark, it takes over from a hub of the model's earlier code. */
    { bookmark, platform = {} }: { bookmark?: Bookmark; platform?: Platform } = {},
  ) {
    const { view, seed, params, replay, paused = false } = options;
    trueOrFalse(paused, '"paused"');
    if (options.include !== undefined) nameList(options.include, '"include"');
    if (replay && (seed ?? params) !== undefined)
      fail('A replay has its own seed and parameters. Leave out seed and params.');
    if (subject instanceof Model) {
      const factory = (this.#factory = new RunFactory(subject, options, platform));
      this.current = bookmark ? factory.open(bookmark, undefined, () => {}) : factory.first();
      this.#playsOnJoin = (bookmark?.playing ?? !paused) && !this.current.isGame;
    } else if (subject instanceof Run || isObservable(subject)) {
      if ((seed ?? params ?? replay) !== undefined)
        fail('A seed, parameters or a replay need a model. A run has its own already.');
      if (paused && !(subject instanceof Run)) fail('A stream cannot be paused. Serve its run.');
      if (paused) (subject as Run).pause();
      this.current = new LiveRun(subject, view ?? {}, { owned: false, platform });
    } else fail(`Expected a model, a run or its world$, not ${show(subject)}.`);
    this.#follow(this.current);
    const { latest } = this.current.history;
    if (latest && options.include) unmetIn(latest, frameOf(latest, options), options.include);
  }

  join(channel: ViewerChannel): ViewerSession {
    const session = new ViewerSession(this, channel);
    this.#sessions.add(session);
    this.#timer ??= interval(UPDATE_MS).subscribe(() => this.#work());
    if (!channel.waits) this.wake();
    session.update();
    return session;
  }

  /** Plays a run that waited for a viewer. */
  wake(): void {
    if (this.#playsOnJoin) this.current.run?.play();
    this.#playsOnJoin = false;
  }

  /** A run that the hub made waits while nobody watches. A game then waits for a key too. */
  leave(session: ViewerSession): void {
    if (!this.#sessions.delete(session) || this.#sessions.size > 0) return;
    this.#timer?.unsubscribe();
    this.#timer = undefined;
    const { owned, run } = this.current;
    if (!owned || !run?.playing) return;
    this.#playsOnJoin = !this.current.isGame;
    run.pause();
  }

  close(): void {
    for (const session of this.#sessions) session.leave();
    this.current.close();
  }

  /** What a bookmark says of the run, if the hub could make it again. */
  bookmark(): ReturnType<RunFactory['describe']> | undefined {
    return this.#factory?.describe(this.current);
  }

  /** Starts the bookmark's run, unless that is the current one. Returns whether the bookmark is for this hub. */
  open(bookmark: Bookmark, notify: (notice: string) => void): boolean {
    const factory = this.#factory;
    if (!factory || (bookmark.opening ?? factory.opening) !== factory.opening) return false;
    const { model = factory.model.name, pace } = bookmark;
    if (model !== factory.model.name) {
      notify(`That address is of model "${model}", and this is "${factory.model.name}".`);
      return false;
    }
    const next = factory.open(bookmark, this.current, notify);
    if (next !== this.current) this.#replace(next, true);
    if (next.run && pace) next.run.speed = pace === 'max' ? Infinity : pace * next.scene.speed;
    this.#playsOnJoin = false;
    return true;
  }

  /** Carries out a request that concerns every viewer. */
  control(request: Request): void {
    const { current } = this;
    const running =
      current.run ?? fail('This stream can only be watched. Serve the run to control it.');
    if (running.pacer.hosted && ['play', 'pause', 'stop', 'speed', 'step'].includes(request.type))
      fail('This run is inside a game, whose own loop keeps its time. Pause or step the game.');
    switch (request.type) {
      case 'play':
        return void running.play();
      case 'pause':
      case 'stop':
        return running.pause();
      case 'speed':
        return void (running.speed = request.speed === 'max' ? Infinity : request.speed);
      case 'step':
        running.pause();
        for (let left = request.ticks ?? 1; left > 0; left--) {
          current.step();
          current.history.keepLatest();
        }
        return;
      case 'command':
        if (current.replayed) fail('A replay takes no commands. Restart to play.');
        if (!running.playing && running.inbox.waiting.length >= MAX_COMMANDS_A_TICK)
          fail(`At most ${MAX_COMMANDS_A_TICK} commands can wait while the run is paused.`);
        // A key that is pressed as the game ends is no fault.
        return running.done ? undefined : running.send(request.name, request.payload);
      case 'restart': {
        const params = { ...running.params, ...parsed(running.model, request.params) };
        return this.#replace(
          this.#requiredFactory.start({ seed: request.seed, params }),
          request.paused,
        );
      }
      case 'replay': {
        const { game } = request;
        const saved =
          typeof game === 'number'
            ? (this.#games.get(game) ?? fail(`Game ${game} is not kept.`))
            : game;
        return this.#replace(this.#requiredFactory.replay(saved));
      }
    }
  }

  /** Keeps the run so far. Its number comes from its content, so no other game can have it later. */
  save(): Update['game'] {
    const game = this.current.game();
    if (!game) return undefined;
    const { seed, params, commands, hash } = game;
    const number = parseInt(
      digest(JSON.stringify([seed, params, commands, hash])).slice(0, 13),
      16,
    );
    this.#games.delete(number);
    this.#games.set(number, game);
    if (this.#games.size > MAX_GAMES) this.#games.delete([...this.#games.keys()][0]);
    return { ...game, number };
  }

  get #requiredFactory(): RunFactory {
    return (
      this.#factory ?? fail('Only a model can be restarted. Serve the model in place of its run.')
    );
  }

  #replace(next: LiveRun, paused = false): void {
    const { run: before, scene } = this.current;
    next.learnFrom(this.current);
    this.current.close();
    this.#follow((this.current = next));
    if (before && next.run) next.run.speed = (before.speed / scene.speed) * next.scene.speed;
    if (!paused) next.run?.play();
  }

  #follow(live: LiveRun): void {
    // A run that plays flat out keeps the timer waiting, so its own ticks send updates too.
    live.history.onTick = (now) => {
      if (now - this.#updatedAt >= UPDATE_MS && live.run?.playing) this.#update();
    };
    live.subscription.add(
      live.run?.refusal$.subscribe(({ name, reason }) => {
        for (const session of this.#sessions)
          session.notify(`Command "${name}" was refused: ${reason}`);
      }),
    );
  }

  #work(): void {
    if (!this.current.history.latest) return;
    const share = WORK_MS / this.#sessions.size;
    const working = [...this.#sessions].filter((each) => each.work(performance.now() + share));
    this.#update();
    if (working.length === 0) this.current.prepare(performance.now() + IDLE_WORK_MS);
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
