/** What a supervisor and the thread that runs its model say to each other. */
import type { Checkpoint } from '../../streams/run/checkpoint-format.js';
import type { Bookmark, BookmarkChange } from '../protocol/bookmark.js';
import type { Failure, Game, Status } from '../protocol/protocol.js';

/** How often a thread says that it is alive, and how often its supervisor looks. */
export const HEARTBEAT_MS = 200;

/** What a thread is to run. It is plain data. Parameters that are text are read as `--set` reads them. */
export interface Launch {
  readonly seed?: string | number;
  readonly params?: Readonly<Record<string, unknown>>;
  readonly replay?: Game | Checkpoint;
  /** The file that `replay` came from, and the model that the file names. */
  readonly savedAs?: { file: string; model: string };
  readonly paused?: boolean;
  readonly include?: readonly string[];
  /** Where the thread before it had got to. */
  readonly bookmark?: Bookmark;
}

export type ToThread =
  | { type: 'launch'; launch: Launch }
  | { type: 'preview' }
  | { type: 'join'; viewer: number; rough?: boolean; waits?: boolean }
  | { type: 'request'; viewer: number; request: unknown }
  | { type: 'leave'; viewer: number }
  | { type: 'outdated'; failure: Failure };

export type FromThread =
  /** It listens, and has not yet loaded the model. */
  | { type: 'started' }
  | { type: 'ready' }
  | { type: 'failed'; failure: Failure }
  | { type: 'heartbeat' }
  | { type: 'preview'; bytes: Uint8Array<ArrayBuffer> }
  | {
      type: 'update';
      viewer: number;
      bytes: Uint8Array<ArrayBuffer>;
      status: Status;
      bookmark?: BookmarkChange;
    };

/** A worker, in Node or in a page. */
export interface Thread {
  post(message: ToThread): void;
  terminate(): void;
}

/** Starts a thread. One that dies says `failed`. */
export type Spawn = (listen: (message: FromThread) => void) => Thread;
