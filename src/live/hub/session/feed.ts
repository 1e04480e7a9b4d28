import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { BookmarkChange } from '../../protocol/bookmark.js';
import { frameOf, type FrameOptions } from '../../protocol/frames.js';
import type { Sample, Status, Update } from '../../protocol/protocol.js';
import { MAX_EVENTS } from '../history/event-log.js';
import type { LiveRun } from '../run/live-run.js';
import { logOf } from '../display/narration.js';

/** Remembers what one viewer has been sent of one run, and gives what it still lacks. */
export class Feed {
  #snapshot: Snapshot | undefined;
  #hasScene = false;
  /** Whether the last frame was sent while playing, and so perhaps rounded, and with no hash. */
  #moving = false;
  #samples: readonly Sample[] | undefined;
  #sampleCount = 0;
  #eventTick = -1;
  #commands = { logged: 0, known: -1 };

  constructor(
    readonly live: LiveRun,
    private readonly options: FrameOptions,
    /** Whether the viewer rounds the frames of a playing run, so that a paused one is sent again. */
    private readonly rough: boolean,
  ) {}

  /** Has the next update carry its frame, even if that is the same. */
  repeatFrame(): void {
    this.#snapshot = undefined;
  }

  next(snapshot: Snapshot | undefined, status: Status): Update {
    const { live } = this;
    const update: Update = { status };
    if (!snapshot) return update;
    live.history.keepLatest();
    if (!this.#hasScene) update.scene = live.scene;
    const [moved, halted] = [snapshot !== this.#snapshot, this.#moving && !status.playing];
    [this.#snapshot, this.#moving] = [snapshot, status.playing];
    if (moved || (halted && this.rough)) {
      update.frame = frameOf(snapshot, this.options);
      update.dress = live.styler.style(snapshot);
      update.reading = live.sample(snapshot);
      this.#addHistory(update);
    }
    if (status.playing || !(moved || halted)) return update;
    update.hash = snapshot.hash;
    if (snapshot !== live.history.latest && snapshot.events.length > 0)
      update.tickEvents = logOf(snapshot.events.slice(-MAX_EVENTS), live.view, live.scene.params);
    return update;
  }

  /** Called once an update is on its way. One that failed must not lose the scene. */
  sent({ scene }: Update): void {
    this.#hasScene ||= scene !== undefined;
  }

  /** The commands, logged or waiting, if there are new ones. */
  commands(): BookmarkChange['commands'] {
    const { log = [], waiting = [] } = this.live.run?.inbox ?? {};
    const { logged: from, known } = this.#commands;
    if (log.length + waiting.length === known) return undefined;
    this.#commands = { logged: log.length, known: log.length + waiting.length };
    return { from, more: [...log.slice(from), ...waiting] };
  }

  #addHistory(update: Update): void {
    const { history, view, scene } = this.live;
    const from = this.#samples === history.samples ? this.#sampleCount : 0;
    if (from < history.samples.length) update.samples = { from, more: history.samples.slice(from) };
    [this.#samples, this.#sampleCount] = [history.samples, history.samples.length];
    const events = history.events.after(this.#eventTick);
    if (events.length > 0) update.events = logOf(events, view, scene.params);
    this.#eventTick = history.latest?.tick ?? -1;
  }
}
