import { interval, type Subscription } from 'rxjs';
import type { Endpoint, ViewerChannel } from '../protocol/endpoint.js';
import { followBookmark, type Bookmark } from '../protocol/bookmark.js';
import { encode } from '../protocol/codec.js';
import { paramText } from '../protocol/param-text.js';
import type { Failure, Status } from '../protocol/protocol.js';
import { asRequest, type Request } from '../protocol/requests.js';
import { HEARTBEAT_MS, type FromThread, type Launch, type Spawn, type Thread } from './messages.js';

interface Viewer {
  readonly id: number;
  readonly channel: ViewerChannel<Uint8Array<ArrayBuffer>>;
  /** Whether it has yet to send the `open` that it promised. */
  waits: boolean;
  status?: Status;
  bookmark?: Bookmark;
  /** Its requests that no thread could be given yet. */
  held: unknown[];
  /** Acknowledgements that are kept back while its channel is busy. */
  owedAcks: number;
}

/** After this many silent heartbeats, viewers hear that the model is busy. */
const BUSY_HEARTBEATS = 5;
/** After this many, a model that nobody watches is stopped. */
const ABANDONED_HEARTBEATS = 150;
const MAX_HELD = 1000;
const NOTHING_YET: Status = { playing: false, done: false, speed: 1, ticks: [0, 0] };

/**
 * Runs a model in another thread, and passes its viewers' messages on. It keeps their bookmarks, so
 * it can end the thread at any moment, and have a new one bring them back to where they were.
 */
export class Supervisor implements Endpoint {
  /** Settles when the model has first loaded, or with why it did not. */
  readonly loaded: Promise<Failure | undefined>;
  readonly #viewers = new Map<number, Viewer>();
  readonly #timer: Subscription = interval(HEARTBEAT_MS).subscribe(() => this.#checkHeartbeats());
  #settle: (failure: Failure | undefined) => void = () => {};
  #active: Thread | undefined;
  /** The thread that is loading. It takes over only once its model is set up. */
  #next: Thread | undefined;
  /** For how many heartbeats each thread has said nothing. */
  readonly #silence = new WeakMap<Thread, number>();
  /** The bookmark that any viewer was sent last. */
  #bookmark: Bookmark | undefined;
  #failure: Failure | undefined;
  /** Whether the run was playing until an edit failed to load. */
  #interrupted = false;
  #viewerCount = 0;

  constructor(
    private readonly spawn: Spawn,
    private readonly launch: Launch,
    /** Adds what it can to the reason why a model did not load. */
    private readonly explain = (failure: Failure): Promise<Failure> => Promise.resolve(failure),
  ) {
    this.loaded = new Promise((resolve) => (this.#settle = resolve));
    this.reload();
  }

  /** Loads the model afresh. Viewers keep the old one until the new one works. */
  reload(): void {
    this.#next?.terminate();
    const thread: Thread = this.spawn((message) => this.#onMessage(thread, message));
    this.#next = thread;
  }

  join(channel: Viewer['channel']): ReturnType<Endpoint['join']> {
    const { rough, waits = false } = channel;
    const viewer: Viewer = { id: this.#viewerCount++, channel, waits, held: [], owedAcks: 0 };
    this.#viewers.set(viewer.id, viewer);
    this.#active?.post({ type: 'join', viewer: viewer.id, rough, waits });
    if (!this.#active && !this.#next) this.reload();
    return {
      receive: (input) => this.#receive(viewer, input),
      leave: () => {
        this.#viewers.delete(viewer.id);
        this.#active?.post({ type: 'leave', viewer: viewer.id });
      },
    };
  }

  close(): void {
    this.#timer.unsubscribe();
    this.#endThreads();
  }

  /** In heartbeats, for the thread that has been silent longest. */
  get #busyFor(): number {
    const threads = [this.#active, this.#next];
    const heartbeats = Math.max(...threads.map((each) => (each && this.#silence.get(each)) ?? 0));
    return heartbeats < BUSY_HEARTBEATS ? 0 : heartbeats;
  }

  #receive(viewer: Viewer, input: unknown): void {
    const request = asRequest(input);
    const isIdle = !this.#active && !this.#next;
    if (request?.type === 'ack' && viewer.channel.busy?.()) return void viewer.owedAcks++;
    if (request?.type === 'ack') return this.#pass(viewer, input);
    if (request?.type === 'stop') return this.#stop();
    if (request?.type === 'restart' && (isIdle || this.#busyFor)) return this.#restart(request);
    if (request?.type === 'pause' && this.#busyFor) {
      this.#amendBookmarks({ playing: false });
      return this.#pass(viewer, input); // It then holds from the end of the slow tick.
    }
    if (request?.type === 'open') [viewer.waits, viewer.bookmark] = [false, undefined];
    if (this.#active && !this.#busyFor) this.#pass(viewer, input);
    else if (viewer.held.length < MAX_HELD) viewer.held.push(input);
    if (isIdle && request?.type !== 'pause') this.reload();
  }

  #pass({ id }: Viewer, request: unknown): void {
    this.#active?.post({ type: 'request', viewer: id, request });
  }

  #onMessage(thread: Thread, message: FromThread): void {
    if (thread !== this.#active && thread !== this.#next) return;
    const wasBusy = this.#busyFor > 0;
    this.#silence.set(thread, 0);
    if (message.type === 'started') {
      // The edit may rename the model, and with it the opening.
      const bookmark = this.#bookmark && { ...this.#bookmark, opening: undefined };
      thread.post({ type: 'launch', launch: { ...this.launch, bookmark } });
    } else if (message.type === 'ready') this.#handOver(thread);
    else if (message.type === 'failed') void this.#fail(thread, message.failure);
    else if (message.type === 'update') this.#forward(message);
    if (!wasBusy || this.#busyFor) return;
    this.#sendStatus({});
    for (const viewer of this.#viewers.values()) this.#release(viewer);
  }

  #forward({ viewer: id, bytes, status, bookmark }: FromThread & { type: 'update' }): void {
    const viewer = this.#viewers.get(id);
    if (!viewer) return;
    viewer.status = status;
    if (bookmark) this.#bookmark = viewer.bookmark = followBookmark(viewer.bookmark, bookmark);
    viewer.channel.send(bytes);
  }

  #handOver(thread: Thread): void {
    this.#active?.terminate();
    [this.#active, this.#next, this.#failure] = [thread, undefined, undefined];
    if (this.#interrupted) this.#amendBookmarks({ playing: true });
    this.#interrupted = false;
    const latest = this.#bookmark;
    for (const viewer of this.#viewers.values()) {
      const { id, channel, bookmark: own, held } = viewer;
      thread.post({ type: 'join', viewer: id, rough: channel.rough, waits: true });
      viewer.owedAcks = 0;
      viewer.status &&= { ...viewer.status, error: undefined }; // That was the earlier code's.
      // A viewer that had fallen behind must not bring back a run that the others have left.
      const bookmark = own && latest && isSameRun(own, latest) ? own : latest;
      if (!viewer.waits && !held.some((each) => asRequest(each)?.type === 'open'))
        this.#pass(viewer, {
          type: 'open',
          bookmark: bookmark && { ...bookmark, opening: undefined },
        });
      this.#release(viewer);
    }
    this.#settle(undefined);
  }

  async #fail(thread: Thread, cause: Failure): Promise<void> {
    const failure = await this.explain(cause);
    thread.terminate();
    if (thread === this.#next) this.#next = undefined;
    else if (thread === this.#active) this.#active = undefined;
    else return;
    this.#failure = failure;
    this.#interrupted ||= this.#bookmark?.playing ?? false;
    this.#active?.post({ type: 'outdated', failure });
    if (!this.#active) this.#sendStatus({ playing: false, stopped: true });
    this.#settle(failure);
  }

  #stop(): void {
    this.#endThreads();
    this.#interrupted = false;
    this.#amendBookmarks({ playing: false });
    this.#sendStatus({ playing: false, stopped: true });
  }

  /** Restarts a run whose thread cannot be asked to. */
  #restart({ seed, params = {}, paused = false }: Request & { type: 'restart' }): void {
    this.#endThreads();
    const texts = Object.entries(params).map(([name, value]): [string, string] => [
      name,
      paramText(value),
    ]);
    const { params: before, pace } = this.#bookmark ?? {};
    const chosen = { ...before, ...Object.fromEntries(texts) };
    this.#bookmark = { seed, params: chosen, pace, tick: 0, playing: !paused };
    for (const viewer of this.#viewers.values()) viewer.bookmark = undefined;
    this.reload();
  }

  #endThreads(): void {
    for (const thread of [this.#active, this.#next]) thread?.terminate();
    this.#active = this.#next = undefined;
    for (const viewer of this.#viewers.values()) viewer.held = [];
  }

  #amendBookmarks(change: Partial<Bookmark>): void {
    this.#bookmark &&= { ...this.#bookmark, ...change };
    for (const viewer of this.#viewers.values())
      viewer.bookmark &&= { ...viewer.bookmark, ...change };
  }

  #release(viewer: Viewer): void {
    if (this.#active) for (const request of viewer.held.splice(0)) this.#pass(viewer, request);
  }

  #checkHeartbeats(): void {
    for (const thread of [this.#active, this.#next]) {
      const silence = thread && this.#silence.get(thread);
      if (thread && silence !== undefined) this.#silence.set(thread, silence + 1);
    }
    for (const viewer of this.#viewers.values())
      for (; viewer.owedAcks > 0 && !viewer.channel.busy?.(); viewer.owedAcks--)
        this.#pass(viewer, { type: 'ack' });
    const heartbeats = this.#busyFor;
    if (heartbeats >= ABANDONED_HEARTBEATS && this.#viewers.size === 0) this.#stop();
    else if (heartbeats > 0 && heartbeats % BUSY_HEARTBEATS === 0)
      this.#sendStatus({ busy: (heartbeats * HEARTBEAT_MS) / 1000 });
  }

  /** Sends the viewers a status of its own, for a thread that is busy or has ended. */
  #sendStatus(news: Partial<Status>): void {
    for (const { channel, status: last = NOTHING_YET, bookmark } of this.#viewers.values()) {
      const status: Status = {
        ...last,
        playing: bookmark?.playing ?? last.playing,
        seeking: news.stopped ? undefined : last.seeking,
        error: this.#failure ?? last.error,
        ...news,
      };
      const change = bookmark && { ...bookmark, commands: undefined };
      if (news.stopped || !channel.busy?.()) channel.send(encode({ status, bookmark: change }));
    }
  }
}

const isSameRun = (one: Bookmark, other: Bookmark): boolean =>
  JSON.stringify([one.seed, one.params, one.replay, one.commands?.length]) ===
  JSON.stringify([other.seed, other.params, other.replay, other.commands?.length]);
