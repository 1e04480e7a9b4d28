import { fail } from '../../base/errors.js';
import type { AgentHandle } from '../../world/turn/handle.js';
import type { Slot } from './slot.js';
import type { Transducer } from './transducer.js';

/** A step's work for one agent. */
export type StepFunction = (self: AgentHandle, input: unknown) => unknown;

/** What one of Pincer's operators does in an agent's turn. */
export interface Step {
  /** Rises in the order in which steps are declared. */
  readonly id: number;
  readonly operator: string;
  readonly run: StepFunction;
  /** Whether the input goes on, whatever `run` returns. */
  readonly passes: boolean;
  /** Whether `run` is known to return plain data, which saves looking through it. */
  readonly plain: boolean;
  /** Whether it keeps state for each agent. */
  readonly remembers: boolean;
  /** The channel on which the chain waits after this step. */
  readonly channel: string | undefined;
  /** The name of a decider in it that works only in a sequential stage. */
  readonly needsSequential: string | undefined;
  /** What it does in place of `run`, if it keeps state, waits or ends as RxJS's operators do. */
  readonly transducer: Transducer | undefined;
  /** Where a transducer keeps its state. A run makes a copy of the step that has one. */
  readonly slot: Slot | undefined;
  /** The user's test, if it passes on only the values that meet one. */
  readonly test: ((...args: never[]) => unknown) | undefined;
  /** Whether it was declared in another operator's callback, and so is made anew for each value. */
  inner: boolean;
}

let stepsMade = 0;

/** Declares a step. All have the same properties in the same order, so that `flow` sees one shape. */
export function step(operator: string, run: StepFunction, traits: Partial<Step> = {}): Step {
  if (typeof run !== 'function') fail(`${operator}() needs a function of (self, input).`);
  const { passes = false, plain = false, remembers = false, channel, needsSequential } = traits;
  const { transducer, slot, test } = traits;
  const id = stepsMade++;
  return {
    id,
    operator,
    run,
    passes,
    plain,
    remembers,
    channel,
    needsSequential,
    transducer,
    slot,
    test,
    inner: false,
  };
}

/** Declares the step of a transducer. */
export const transducerStep = (operator: string, transducer: Transducer): Step =>
  step(operator, () => undefined, { transducer, test: transducer.test });
