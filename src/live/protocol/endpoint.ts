/** The ends between which the protocol's messages pass. */
import type { Update } from './protocol.js';

/** The server's end of the connection to one viewer, which takes updates or their bytes. */
export interface ViewerChannel<Message = Update> {
  send(message: Message): void;
  /** Whether earlier updates still wait to be written. */
  busy?(): boolean;
  /** Whether it takes the frames of a playing run rounded. */
  readonly rough?: boolean;
  /** Whether it wants no update until it has sent `open`. */
  readonly waits?: boolean;
}

/** What a server lets viewers join: a hub in its own thread, or the supervisor of another thread. */
export interface Endpoint {
  join(channel: ViewerChannel<Uint8Array<ArrayBuffer>>): {
    receive(input: unknown): void;
    leave(): void;
  };
  close(): void;
}

/** A `Worker`, a worker's own scope, or a `MessagePort`. */
export interface Port {
  postMessage(message: unknown): void;
  addEventListener(type: string, listener: (event: Event) => void): void;
  removeEventListener(type: string, listener: (event: Event) => void): void;
  start?(): void;
}
