import { fail, messageOf } from '../../../base/errors.js';
import type { Bookmark, BookmarkChange } from '../../protocol/bookmark.js';
import type { ViewerChannel } from '../../protocol/endpoint.js';
import type { FrameOptions } from '../../protocol/frames.js';
import type { Failure, Status, Update } from '../../protocol/protocol.js';
import { checkRequest, type Request } from '../../protocol/requests.js';
import { Feed } from './feed.js';
import { Inspector } from '../inspection/inspector.js';
import type { LiveRun } from '../run/live-run.js';
import { TokenBucket } from '../scheduling/token-bucket.js';
import { MetricsTable } from './metrics-table.js';
import { Playhead } from './playhead.js';

/** What a session needs of the hub that it has joined. `LiveHub` describes each part. */
export interface Hub {
  readonly current: LiveRun;
  readonly options: FrameOptions;
  readonly loadFailure: Failure | undefined;
  bookmark(): Omit<Bookmark, 'tick' | 'playing'> | undefined;
  open(bookmark: Bookmark, notify: (notice: string) => void): boolean;
  control(request: Request): void;
  save(): Update['game'];
  wake(): void;
  leave(session: ViewerSession): void;
}

/** The most updates that can be on their way to a viewer. This is all that a stalled one costs. */
const WINDOW = 2;
const REQUESTS_A_SECOND = 200;
const MAX_NOTICES = 10;

/** What a session holds for one run. */
interface RunState {
  readonly feed: Feed;
  readonly playhead: Playhead;
  forkFeed?: Feed;
  inspector?: Inspector;
  table?: MetricsTable;
  /** What was last sent, as text: the status with the bookmark, and the fork's status. */
  sent?: string;
  forkSent?: string;
}

/** One viewer: the tick and the agent that it looks at, and what it has yet to be told. */
export class ViewerSession {
  game: Update['game'];
  #lastState: RunState | undefined;
  #waits: boolean;
  #unacknowledged = 0;
  #notices: string[] = [];
  readonly #requests = new TokenBucket(REQUESTS_A_SECOND / 1000, REQUESTS_A_SECOND);

  constructor(
    private readonly hub: Hub,
    private readonly channel: ViewerChannel,
  ) {
    this.#waits = channel.waits ?? false;
  }

  /** Takes anything. What is not a valid request is refused with a notice. */
  receive(input: unknown): void {
    const type = (input as Request | null)?.type;
    if (type === 'ack' && this.#unacknowledged > 0) return void this.#unacknowledged--;
    if (type === 'open') this.#waits = false;
    try {
      this.#limitRate();
      this.#carryOut(checkRequest(input));
    } catch (error) {
      this.notify(messageOf(error));
    }
  }

  readonly notify = (notice: string): void => {
    if (this.#notices.length < MAX_NOTICES && !this.#notices.includes(notice))
      this.#notices.push(notice);
  };

  /** Works on reaching its tick, on its table and on its agent's reasons. Returns whether more is left. */
  work(deadline: number): boolean {
    const { feed, playhead, table, inspector } = this.#state;
    if ([playhead.work(deadline), table?.work(deadline)].includes(true)) return true;
    if (!inspector?.trace.pending) return false;
    inspector.trace.work(deadline);
    if (!inspector.trace.pending) feed.repeatFrame();
    return true;
  }

  /** Sends what has changed, unless the viewer is behind. Then it will get only the latest. */
  update(): void {
    if (this.#waits || this.#unacknowledged >= WINDOW || this.channel.busy?.()) return;
    try {
      const update = this.hub.current.history.latest && this.#changes();
      if (!update) return;
      this.channel.send(update);
      this.#unacknowledged++;
      this.#state.feed.sent(update);
      if (update.fork) this.#state.forkFeed?.sent(update.fork);
    } catch (error) {
      // It must not reach the timer, where it would end the program that owns the run.
      this.notify(`This frame cannot be shown: ${messageOf(error)}`);
    }
  }

  leave(): void {
    this.#closeState();
    this.hub.leave(this);
  }

  /** It starts afresh if the run has been replaced. */
  get #state(): RunState {
    const { current, options } = this.hub;
    if (this.#lastState?.feed.live === current) return this.#lastState;
    this.#closeState();
    const feed = new Feed(current, options, this.channel.rough ?? false);
    return (this.#lastState = { feed, playhead: new Playhead(current, this.notify) });
  }

  #closeState(): void {
    this.#lastState?.inspector?.trace.close();
    this.#lastState?.table?.close();
    this.#lastState?.playhead.close();
  }

  #changes(): Update | undefined {
    const state = this.#state;
    const { feed, playhead, inspector } = state;
    const { shown, status: own } = playhead;
    const status = { ...own, error: this.hub.loadFailure ?? own.error };
    const update = feed.next(shown, status);
    if (shown && update.frame)
      update.inspection = inspector?.inspect(shown, status.playing) ?? null;
    if (shown) this.#addFork(update, state);
    if (this.game && shown) [update.game, this.game] = [this.game, undefined];
    const table = state.table?.take();
    if (table) update.table = table;
    if (this.#notices.length > 0) update.notices = this.#notices.splice(0);

    const { commands, ...bookmark } = this.#bookmark(status) ?? {};
    const sent = JSON.stringify([status, bookmark]);
    if (sent === state.sent && !commands && Object.keys(update).length === 1) return undefined;
    state.sent = sent;
    return 'tick' in bookmark ? { ...update, bookmark: { ...bookmark, commands } } : update;
  }

  #addFork(update: Update, state: RunState): void {
    const { fork, forkShown } = state.playhead;
    if (!fork && state.forkFeed) [update.fork, state.forkFeed] = [null, undefined];
    if (!fork) return;
    if (state.forkFeed?.live !== fork.live)
      state.forkFeed = new Feed(fork.live, this.hub.options, this.channel.rough ?? false);
    const status = { ...fork.live.status, playing: update.status.playing };
    const changes = state.forkFeed.next(forkShown, status);
    const sent = JSON.stringify(status);
    if (Object.keys(changes).length > 1 || update.frame || sent !== state.forkSent)
      update.fork = changes;
    state.forkSent = sent;
  }

  #bookmark({ playing }: Status): BookmarkChange | undefined {
    const { feed, playhead, inspector } = this.#state;
    const run = this.hub.bookmark();
    const own = { ...playhead.place, playing, inspect: inspector?.id };
    return run && { ...run, ...own, commands: feed.commands() };
  }

  #carryOut(request: Request): void {
    const { hub } = this;
    const { playhead } = this.#state;
    const { run, owned } = hub.current;
    switch (request.type) {
      case 'ack':
        return;
      case 'open':
        return this.#open(request.bookmark);
      case 'inspect':
        return this.#inspect(request.id);
      case 'seek':
        run?.pause();
        return playhead.seek(request.tick);
      case 'fork':
      case 'unfork':
        if (!owned) fail('Only a model can be forked. Serve the model in place of its run.');
        run?.pause();
        if (request.type === 'unfork') return playhead.compare(undefined);
        return playhead.compare({
          tick: Math.min(request.tick ?? Infinity, playhead.tick),
          params: request.params,
          seed: request.seed,
        });
      case 'table':
        this.#state.table?.close();
        hub.current.history.keepLatest();
        return void (this.#state.table = new MetricsTable(hub.current));
      case 'save': {
        const game = hub.save() ?? fail('This run keeps no log, so it cannot be saved.');
        return void (this.game = { ...game, saved: true });
      }
    }
    if (playhead.inPresent) return hub.control(request);
    if (request.type === 'step') return playhead.step(request.ticks ?? 1);
    if (request.type === 'play') return playhead.play();
    if (request.type !== 'pause' && request.type !== 'stop') return hub.control(request);
    run?.pause();
    playhead.pause();
  }

  /** Goes to the bookmark's run and tick. A game in progress waits for its player. */
  #open(bookmark: Bookmark | undefined): void {
    const { hub } = this;
    if (!bookmark || !hub.open(bookmark, this.notify)) return hub.wake();
    const { tick, playing, fork, inspect = null } = bookmark;
    const { run, history, isGame } = hub.current;
    const { playhead } = this.#state;
    this.#inspect(inspect);
    if (playing && run?.playing && !fork) return;
    run?.pause();
    playhead.goTo(playing && !fork ? Math.max(tick, history.latest?.tick ?? 0) : tick);
    if (fork) playhead.compare(fork);
    if (playing && !isGame) playhead.play();
  }

  #inspect(id: number | null): void {
    const state = this.#state;
    state.inspector?.trace.close();
    state.inspector = id === null ? undefined : new Inspector(id, state.feed.live);
    state.feed.repeatFrame();
  }

  #limitRate(): void {
    if (this.#requests.level() < 1)
      fail(`A viewer can make ${REQUESTS_A_SECOND} requests a second. The rest were dropped.`);
    this.#requests.spend(1);
  }
}
