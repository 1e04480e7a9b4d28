import { fail, messageOf } from '../../base/errors.js';
import type { Bookmark, BookmarkChange } from '../protocol/bookmark.js';
import type { Status, Update } from '../protocol/protocol.js';
import { checkRequest, type Request } from '../protocol/requests.js';
import { Feed } from './feed.js';
import { Inspector } from './inspector.js';
import type { LiveHub } from './live-hub.js';
import { MetricsTable } from './metrics-table.js';
import { Playhead } from './playhead.js';

/** The way to one viewer, which is sent updates or their bytes. */
export interface Link<Message = Update> {
  send(message: Message): void;
  /** Whether earlier updates still wait to be written. */
  busy?(): boolean;
  /** Whether it takes the frames of a playing run rounded. */
  readonly rough?: boolean;
  /** Whether it wants no update until it has sent `open`. */
  readonly waits?: boolean;
}

/** The most updates that can be on their way to a viewer. This is all that a stalled one costs. */
const WINDOW = 2;
const REQUESTS_A_SECOND = 200;
const MAX_NOTICES = 10;

/** A viewer's place in one run. */
interface Place {
  readonly feed: Feed;
  readonly playhead: Playhead;
  forkFeed?: Feed;
  inspector?: Inspector;
  table?: MetricsTable;
  /** What was last sent, as text: the status with the bookmark, and the fork's status. */
  told?: string;
  forkTold?: string;
}

/** One viewer: the moment and the agent that it looks at, and what it has yet to be told. */
export class ViewerSession {
  game: Update['game'];
  #lastPlace: Place | undefined;
  #waits: boolean;
  #unacknowledged = 0;
  #notices: string[] = [];
  #allowance = REQUESTS_A_SECOND;
  #allowedAt = performance.now();

  constructor(
    private readonly hub: LiveHub,
    private readonly link: Link,
  ) {
    this.#waits = link.waits ?? false;
  }

  /** Takes anything. What is not a valid request is refused with a notice. */
  receive(input: unknown): void {
    const type = (input as Request | null)?.type;
    if (type === 'ack' && this.#unacknowledged > 0) return void this.#unacknowledged--;
    if (type === 'open') this.#waits = false;
    try {
      this.#spendAllowance();
      this.#carryOut(checkRequest(input));
    } catch (error) {
      this.notify(messageOf(error));
    }
  }

  readonly notify = (notice: string): void => {
    if (this.#notices.length < MAX_NOTICES && !this.#notices.includes(notice))
      this.#notices.push(notice);
  };

  /** Gets on with the way to its tick, and then with its table. Returns whether that leaves more to do. */
  work(deadline: number): boolean {
    const { playhead, table } = this.#place;
    return [playhead.work(deadline), table?.work(deadline)].includes(true);
  }

  /** Sends what has changed, unless the viewer is behind. Then it will get only the latest. */
  update(): void {
    if (this.#waits || this.#unacknowledged >= WINDOW || this.link.busy?.()) return;
    try {
      const update = this.hub.current.history.latest && this.#changes();
      if (!update) return;
      this.link.send(update);
      this.#unacknowledged++;
      this.#place.feed.sent(update);
      if (update.fork) this.#place.forkFeed?.sent(update.fork);
    } catch (error) {
      // It must not reach the timer, where it would end the program that owns the run.
      this.notify(`This frame cannot be shown: ${messageOf(error)}`);
    }
  }

  leave(): void {
    this.#closePlace();
    this.hub.leave(this);
  }

  /** It starts afresh if the run has been replaced. */
  get #place(): Place {
    const { current, options } = this.hub;
    if (this.#lastPlace?.feed.live === current) return this.#lastPlace;
    this.#closePlace();
    const feed = new Feed(current, options, this.link.rough ?? false);
    return (this.#lastPlace = { feed, playhead: new Playhead(current, this.notify) });
  }

  #closePlace(): void {
    this.#lastPlace?.inspector?.close();
    this.#lastPlace?.table?.close();
    this.#lastPlace?.playhead.close();
  }

  #changes(): Update | undefined {
    const place = this.#place;
    const { feed, playhead, inspector } = place;
    const { shown, status: own } = playhead;
    const status = { ...own, error: this.hub.loadFailure ?? own.error };
    const update = feed.next(shown, status);
    if (shown && update.frame)
      update.inspection = inspector?.inspect(shown, !status.playing) ?? null;
    if (shown) this.#addFork(update, place);
    if (this.game && shown) [update.game, this.game] = [this.game, undefined];
    const table = place.table?.take();
    if (table) update.table = table;
    if (this.#notices.length > 0) update.notices = this.#notices.splice(0);

    const { commands, ...bookmark } = this.#bookmark(status) ?? {};
    const told = JSON.stringify([status, bookmark]);
    if (told === place.told && !commands && Object.keys(update).length === 1) return undefined;
    place.told = told;
    return 'tick' in bookmark ? { ...update, bookmark: { ...bookmark, commands } } : update;
  }

  #addFork(update: Update, place: Place): void {
    const { fork, forkShown } = place.playhead;
    if (!fork && place.forkFeed) [update.fork, place.forkFeed] = [null, undefined];
    if (!fork) return;
    if (place.forkFeed?.live !== fork.live)
      place.forkFeed = new Feed(fork.live, this.hub.options, this.link.rough ?? false);
    const status = { ...fork.live.status, playing: update.status.playing };
    const changes = place.forkFeed.next(forkShown, status);
    const told = JSON.stringify(status);
    if (Object.keys(changes).length > 1 || update.frame || told !== place.forkTold)
      update.fork = changes;
    place.forkTold = told;
  }

  #bookmark({ playing }: Status): BookmarkChange | undefined {
    const { feed, playhead, inspector } = this.#place;
    const run = this.hub.bookmark();
    const own = { ...playhead.place, playing, inspect: inspector?.id };
    return run && { ...run, ...own, commands: feed.commands() };
  }

  #carryOut(request: Request): void {
    const { hub } = this;
    const { playhead } = this.#place;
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
        this.#place.table?.close();
        hub.current.history.keepLatest();
        return void (this.#place.table = new MetricsTable(hub.current));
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
    const { playhead } = this.#place;
    this.#inspect(inspect);
    if (playing && run?.playing && !fork) return;
    run?.pause();
    playhead.goTo(playing && !fork ? Math.max(tick, history.latest?.tick ?? 0) : tick);
    if (fork) playhead.compare(fork);
    if (playing && !isGame) playhead.play();
  }

  #inspect(id: number | null): void {
    const place = this.#place;
    const { run, history, view } = place.feed.live;
    place.inspector?.close();
    place.inspector = id === null ? undefined : new Inspector(id, run, history, view);
    place.feed.repeatFrame();
  }

  #spendAllowance(): void {
    const now = performance.now();
    const earned = ((now - this.#allowedAt) / 1000) * REQUESTS_A_SECOND;
    this.#allowance = Math.min(REQUESTS_A_SECOND, this.#allowance + earned);
    this.#allowedAt = now;
    if (this.#allowance < 1)
      fail(`A viewer can make ${REQUESTS_A_SECOND} requests a second. The rest were dropped.`);
    this.#allowance--;
  }
}
