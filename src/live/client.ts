import {
  BehaviorSubject,
  distinctUntilChanged,
  filter,
  map,
  mergeMap,
  Observable,
  repeat,
  ReplaySubject,
  retry,
  Subject,
  throwError,
  timer,
  queueScheduler,
  type SchedulerLike,
} from 'rxjs';
import { webSocket } from 'rxjs/webSocket';
import { checkKeys, PincerError } from '../base/errors.js';
import { decode } from './protocol/codec.js';
import type { LiveFrame } from './protocol/frames.js';
import type { Scene, Status, Update } from './protocol/protocol.js';
import type { Request } from './protocol/requests.js';
import type { Port } from './protocol/endpoint.js';

/** A run in a server or a worker. The first four streams start with their latest value. */
export interface Live {
  /** The frames, each of them whole. Those that come faster than the subscribers take them are skipped. */
  readonly frame$: Observable<LiveFrame>;
  /** What stays the same throughout a run. It emits again after a restart. */
  readonly scene$: Observable<Scene>;
  /** Whether the run plays, how far it has got, and any error. */
  readonly status$: Observable<Status>;
  /** Whether updates are arriving. */
  readonly connected$: Observable<boolean>;
  /** Why requests or commands were refused. */
  readonly notice$: Observable<string>;
  /** The protocol's own messages. */
  readonly update$: Observable<Update>;
  /** Sends one of the model's commands. */
  send(name: string, payload?: unknown): void;
  /**
   * Sends any request of the protocol.
   *
   * @example live.request({ type: 'restart', seed: '7' })
   */
  request(request: Request): void;
  /** Disconnects, and completes the streams. */
  close(): void;
}

/** What `connect()` takes. */
export interface ConnectOptions {
  /** The class to use where there is no global one, such as that of `ws` in Node 20. */
  WebSocket?: new (url: string) => unknown;
  /** When to ask for the next frame. By default at once; `animationFrameScheduler` suits a page. */
  scheduler?: SchedulerLike;
}

/** The client's end of a connection. */
export interface ClientChannel {
  readonly update$: Observable<Update>;
  post(request: Request): void;
}

const RECONNECT_MS = 500;

/**
 * Connects to the address of `serve()`, or to a worker that called `expose()`. A lost connection
 * is made again.
 *
 * @example connect('http://localhost:8642').frame$.subscribe(draw)
 */
export function connect(target: string | URL | Port, options: ConnectOptions = {}): Live {
  checkKeys(options, ['WebSocket', 'scheduler'], 'connect()');
  return liveOver(
    (onClose) =>
      typeof target === 'string' || target instanceof URL
        ? socketChannel(new URL(target), { WebSocket: options.WebSocket, onClose })
        : portChannel(target),
    options.scheduler,
  );
}

/** The streams and requests of any channel. `open` is given what to call when it loses its peer. */
export function liveOver(
  open: (onClose: () => void) => ClientChannel,
  scheduler: SchedulerLike = queueScheduler,
): Live {
  const connected = new BehaviorSubject(false);
  const channel = open(() => connected.next(false));
  const updates = new Subject<Update>();
  const latest = <K extends keyof Update>(part: K): Observable<NonNullable<Update[K]>> => {
    const parts = new ReplaySubject<NonNullable<Update[K]>>(1);
    updates
      .pipe(
        map((update) => update[part]),
        filter((value) => value !== undefined && value !== null),
      )
      .subscribe(parts);
    return parts.asObservable();
  };
  const streams = { scene$: latest('scene'), status$: latest('status'), frame$: latest('frame') };
  const subscription = channel.update$.subscribe({
    next: (update) => {
      connected.next(true);
      updates.next(update);
      subscription.add(scheduler.schedule(() => channel.post({ type: 'ack' })));
    },
    error: (error) => updates.error(error),
  });
  return {
    ...streams,
    connected$: connected.pipe(distinctUntilChanged()),
    notice$: updates.pipe(mergeMap(({ notices = [] }) => notices)),
    update$: updates.asObservable(),
    send: (name, payload) => channel.post({ type: 'command', name, payload }),
    request: (request) => channel.post(request),
    close: () => {
      subscription.unsubscribe();
      connected.next(false);
      for (const subject of [connected, updates]) subject.complete();
    },
  };
}

interface SocketOptions extends Pick<ConnectOptions, 'WebSocket'> {
  onOpen?: () => void;
  onClose: () => void;
}

/** A channel over a WebSocket, which connects again whenever it is lost. */
export function socketChannel(
  url: URL,
  { WebSocket, onOpen, onClose }: SocketOptions,
): ClientChannel {
  url.protocol = url.protocol.replace('http', 'ws');
  const socket = webSocket<Update | Request>({
    url: url.href,
    binaryType: 'arraybuffer',
    WebSocketCtor: WebSocket as typeof globalThis.WebSocket | undefined,
    deserializer: ({ data }) => decode(data as ArrayBuffer),
    openObserver: { next: () => onOpen?.() },
    closeObserver: { next: onClose },
  });
  const again = (error: unknown): Observable<unknown> => {
    onClose();
    return error instanceof PincerError ? throwError(() => error) : timer(RECONNECT_MS);
  };
  return {
    update$: (socket as Observable<Update>).pipe(
      retry({ delay: again }),
      repeat({ delay: RECONNECT_MS }),
    ),
    post: (request) => socket.next(request),
  };
}

function portChannel(port: Port): ClientChannel {
  return {
    update$: new Observable((subscriber) => {
      const listen = (event: Event): void => subscriber.next((event as MessageEvent<Update>).data);
      const fail = (event: Event): void =>
        subscriber.error(new Error((event as ErrorEvent).message ?? 'The worker did not load.'));
      port.addEventListener('message', listen);
      port.addEventListener('error', fail);
      port.start?.();
      port.postMessage('join');
      return () => {
        port.postMessage('leave');
        port.removeEventListener('message', listen);
        port.removeEventListener('error', fail);
      };
    }),
    post: (request) => port.postMessage(request),
  };
}
