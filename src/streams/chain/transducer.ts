/** The contract of an operator that keeps state, waits, or ends a chain, as RxJS's do. */
import type { AgentHandle } from '../../world/turn/handle.js';
import type { Layout, Slot } from './slot.js';
import type { Timeline } from './timeline.js';

/** Stands for no value, where `undefined` is one. */
export const NOTHING = Symbol('nothing');

/** The end of a stream: its completion, or its error. */
export class Ending {
  constructor(
    readonly failed: boolean,
    readonly error?: unknown,
  ) {}
}

export const COMPLETION = new Ending(false);

/** How an operator's questions are put to the world outside. */
export interface Asking {
  readonly decider: (self: never, input: never, options: { signal: AbortSignal }) => unknown;
  /** How many may be in flight. */
  readonly limit: number;
}

/** What an operator does, for any agent. All that it remembers is in the `port`'s columns. */
export interface Transducer {
  /** What it keeps for each agent. */
  readonly layout?: Layout;
  /** Its time or count, or the type of its seed. It helps `loadGame` to find the operator in a patched model. */
  readonly setting?: number | string;
  /** The user's test, which an inspector names when a value fails it. */
  readonly test?: (...args: never[]) => unknown;
  /** The types of event that it is told. */
  readonly listens?: readonly string[];
  /** Keeps an event of one of those types for the agent in `row`, until its next turn. */
  readonly enqueue?: (slot: Slot, row: number, event: unknown) => void;
  /** How its questions are put, if it asks any. */
  readonly asks?: Asking;
  /** Whether what `next` throws goes down the chain as its error, as from a user's function in RxJS. */
  readonly catches?: boolean;
  /** Whether it swallows its source's ending, in place of passing it on. */
  readonly absorbs?: boolean;
  /** Takes a value, and returns the one to pass on, or `NOTHING`. */
  readonly next: (port: Port, value: unknown) => unknown;
  /** Its timer has fired. */
  readonly wake?: (port: Port) => void;
  /** Takes in what has come from outside the chain. It is called in each turn, after the timers. */
  readonly poll?: (port: Port) => void;
  /** Its source has ended. It may still emit. */
  readonly flush?: (port: Port, ending: Ending) => void;
  /** Whether it has more to emit, so that its source's completion must wait. */
  readonly busy?: (port: Port) => boolean;
  /**
   * Whether it has ended of its own accord, which stops all that comes before it. An operator that
   * calls `port.end` must answer this from its own state, as `take` does from its count.
   */
  readonly finished?: (port: Port) => boolean;
}

/** An operator's place in a chain, and its state for the agent whose turn it is. */
export interface Port {
  readonly self: AgentHandle;
  readonly timeline: Timeline;
  /** Whether its timer is set. */
  readonly waiting: boolean;
  /** One of the layout's numbers. */
  number(index: number): number;
  setNumber(index: number, value: number): void;
  /** One of the layout's values. */
  value<T>(index: number): T;
  /** `value` goes in the snapshot, so it must never change. `kept` gives such a copy. */
  setValue(index: number, value: unknown): void;
  /** Sets its timer, in place of any that is set. */
  wakeIn(milliseconds: number): void;
  /** The same for a time and an order from the timeline. A time of `Infinity` clears the timer. */
  wakeAt(due: number, order: number): void;
  /** Runs the rest of the chain on a value. */
  emit(value: unknown): void;
  /** Ends the rest of the chain. */
  end(ending: Ending): void;
}
