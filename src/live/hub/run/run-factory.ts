import { fail } from '../../../base/errors.js';
import { digest } from '../../../base/hash.js';
import { replay as replayCheckpoint } from '../../../experiments/checkpoint/fork.js';
import type { Model } from '../../../streams/run/model.js';
import type { Checkpoint } from '../../../streams/run/checkpoint-format.js';
import { run, type Run } from '../../../streams/run/run.js';
import type { RunOptions } from '../../../streams/run/run-options.js';
import type { Bookmark } from '../../protocol/bookmark.js';
import type { Game } from '../../protocol/protocol.js';
import { checkView } from './check-view.js';
import type { LiveOptions } from '../options.js';
import { LiveRun } from './live-run.js';
import type { Platform } from './platform.js';
import { accepted, textOf, type Params } from './params.js';
import { speedOf } from '../display/scene.js';

/** Starts the runs of one model, and turns them into bookmarks and back. */
export class RunFactory {
  /** A digest of the first run's settings. A bookmark with another comes from a server that was started otherwise. */
  readonly opening: string;

  constructor(
    readonly model: Model,
    private readonly options: LiveOptions,
    private readonly platform: Platform,
  ) {
    const { view, seed, params = {}, replay } = options;
    if (view && view.model !== model.name)
      fail(`This view is of model "${view.model}", not "${model.name}".`);
    this.opening = digest(JSON.stringify([model.name, seed, params, replay?.hash]));
  }

  first(): LiveRun {
    const { view, seed, params, replay } = this.options;
    return replay
      ? this.replay(replay)
      : this.start({ seed, params: { ...view?.params, ...params } });
  }

  start(options: RunOptions): LiveRun {
    return this.#live(run(this.model, options));
  }

  replay(saved: Game | Checkpoint): LiveRun {
    if ('snapshot' in saved)
      return this.#live(replayCheckpoint(this.model, saved), {
        ticks: saved.snapshot.tick,
        hash: saved.hash,
      });
    const { seed, params, commands, ticks, hash } = saved;
    return this.#live(run(this.model, { seed, params, commands, ticks }), { ticks, hash });
  }

  /**
   * The run that a bookmark is in: `current` if that is it, and otherwise a new one at its start.
   * Parameters that an edit has removed or narrowed are left out, and `notify` hears of them.
   */
  open(
    bookmark: Bookmark,
    current: LiveRun | undefined,
    notify: (notice: string) => void,
  ): LiveRun {
    const { model, options } = this;
    const { seed = current?.run?.seed, commands = [], replay } = bookmark;
    const params = { ...options.view?.params, ...this.#given(bookmark.params, notify) };
    if (current?.run && current.replayed?.hash === replay?.hash) {
      const { run: running } = current;
      // The run may have had more commands since the bookmark's tick, but no others before it.
      const known = [...running.inbox.log, ...running.inbox.waiting].filter(
        ({ tick }, i) => i < commands.length || tick <= bookmark.tick,
      );
      const [here, there] = [
        [running.seed, this.#chosen(running.params), known],
        [seed, this.#chosen(model.resolve(params)), commands],
      ];
      if (JSON.stringify(here) === JSON.stringify(there)) return current;
    }
    if (!replay) return this.start({ seed, params, commands });
    if (options.replay && 'snapshot' in options.replay && options.replay.hash === replay.hash)
      return this.replay(options.replay);
    return this.replay({ seed: seed ?? '', params, commands, ...replay });
  }

  /** What a bookmark says of a run. */
  describe({ run: running, replayed, scene }: LiveRun): Omit<Bookmark, 'tick' | 'playing'> {
    const { seed, params, speed } = running as Run;
    const pace = speed === Infinity ? 'max' : speed / scene.speed;
    return { opening: this.opening, seed, params: this.#chosen(params), replay: replayed, pace };
  }

  /** The first run's parameters, overridden by `texts`. One whose text is unchanged keeps its value, since text may not hold all of it. */
  #given(texts: Bookmark['params'], notify: (notice: string) => void): Params {
    const { model, options } = this;
    const first = options.params ?? {};
    const changed = Object.entries(texts).filter(
      ([name, text]) => !(name in first) || textOf(model, name, first[name]) !== text,
    );
    return { ...first, ...accepted(model, Object.fromEntries(changed), notify) };
  }

  /** The parameters that someone chose, as text. The others are left out, so that an edit of a default shows. */
  #chosen(params: Params): Bookmark['params'] {
    const { model, options } = this;
    const usual = model.resolve(options.view?.params);
    const texts = Object.keys(params).map((name) => [name, textOf(model, name, params[name])]);
    const isChosen = ([name, text]: string[]): boolean =>
      options.params?.[name] !== undefined || text !== textOf(model, name, usual[name]);
    return Object.fromEntries(texts.filter(isChosen)) as Bookmark['params'];
  }

  #live(running: Run, replayed?: LiveRun['replayed']): LiveRun {
    const view = this.options.view ?? {};
    checkView(view, running);
    running.speed = speedOf(running, view);
    return new LiveRun(running, view, { owned: true, replayed, platform: this.platform });
  }
}
