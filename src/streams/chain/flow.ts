import { PincerError } from '../../base/errors.js';
import { labelOf } from '../../base/function-label.js';
import { digest } from '../../base/hash.js';
import { plain, refusePromise } from '../../base/plain.js';
import type { AgentHandle } from '../../world/turn/handle.js';
import type { LiveTable } from '../../world/turn/live-table.js';
import { context } from './context.js';
import type { Step } from './step.js';
import { Ending, NOTHING, type Port, type Transducer } from './transducer.js';

/** Steps that run back to back: a whole fused chain, or what lies between two of RxJS's operators. */
export interface Segment {
  readonly steps: readonly Step[];
  /** The port of each step that is a transducer, at that step's index. */
  readonly ports: readonly (Port & { receive(ending: Ending): void })[];
  readonly gate: Gate | undefined;
  /** Whether anything still takes the values that enter at this step. */
  takes(from: number): boolean;
  /** Takes a value that has left the last step. */
  pass(value: unknown): void;
  /** Lets go of its source, since one of its steps has ended. */
  detach(): void;
  /** Takes the ending that has left the last step. */
  close(ending: Ending): void;
  /** Takes up a value or an ending that waited at the gate, at `step` or just after it. */
  resume(step: Step, after: boolean, value: unknown): void;
}

/** Where chains wait for one another in a simultaneous stage. */
export interface Gate {
  /** Keeps the value for the next tick, if the phase of the step's channel has passed. */
  deferIfLate(segment: Segment, step: Step, value: unknown): boolean;
  wait(segment: Segment, step: Step, value: unknown): void;
  /** Keeps a completion behind the agent's values, if any wait at this step. */
  holdBack(segment: Segment, step: Step, ending: Ending): boolean;
}

/**
 * Runs a segment's steps from `from` for `self`, the actor of `table`. Returns the value that leaves
 * the last one, or `NOTHING` if the agent decided nothing, died, or waits.
 */
export function flow(
  segment: Segment,
  from: number,
  table: LiveTable,
  self: AgentHandle,
  input: unknown,
): unknown {
  const { steps, gate } = segment;
  const { turn, actorRow: row } = table;
  let value = input;
  for (let i = from; i < steps.length; i++) {
    const step = steps[i];
    const waits = gate !== undefined && step.channel !== undefined;
    if (waits && gate.deferIfLate(segment, step, value)) return NOTHING;
    let stops = false;
    if (step.transducer !== undefined)
      stops = (value = transduce(step.transducer, segment.ports[i], value)) === NOTHING;
    else if (step.passes) {
      const result = step.run(self, value);
      if (typeof result === 'object') refusePromise(result);
    } else {
      const result = step.run(self, value);
      value = step.plain || result === value ? result : plain(result);
      stops = value === undefined;
    }
    if (turn.dirty) turn.finish();
    if (context.trace !== undefined && !step.channel) note(step, stops ? value : (value ?? null));
    if (stops || table.dead[row] !== 0) return NOTHING;
    if (!waits) continue;
    gate.wait(segment, step, value);
    return NOTHING;
  }
  return value;
}

function transduce(transducer: Transducer, port: Port, value: unknown): unknown {
  try {
    return transducer.next(port, value);
  } catch (error) {
    // A mistake in the use of Pincer ends the run, whatever would catch it.
    if (!transducer.catches || error instanceof PincerError) throw error;
    port.end(new Ending(true, error));
    return NOTHING;
  }
}

/** Sends an ending down a segment, from `from` to the next step that has a say in it. */
function flowEnding(segment: Segment, from: number, ending: Ending): void {
  const { steps, gate } = segment;
  for (let i = from; i < steps.length; i++) {
    const step = steps[i];
    if (step.transducer) return segment.ports[i].receive(ending);
    if (step.channel && !ending.failed && gate?.holdBack(segment, step, ending)) return;
  }
  segment.close(ending);
}

/** Goes on with a value or an ending from the step at `from`, for the actor of `table`. */
export function flowOn(segment: Segment, from: number, table: LiveTable, input: unknown): void {
  const row = table.actorRow;
  if (table.dead[row] !== 0 || !segment.takes(from)) return;
  if (input instanceof Ending) return flowEnding(segment, from, input);
  const value = flow(segment, from, table, table.handle(row) as AgentHandle, input);
  if (value !== NOTHING) segment.pass(value);
}

/**
 * Adds what a step passed on to the trace, in which `undefined` means that it passed nothing.
 * `NOTHING` is left out if the step is there already, since a transducer may emit and then return it.
 */
export function note(step: TracedStep, value: unknown): void {
  const { operator, test, inner, run } = step;
  const steps = context.trace?.steps;
  const id = inner
    ? -1 - parseInt(digest([operator, String(test ?? run)]).slice(0, 8), 16)
    : step.id;
  if (value === NOTHING && steps?.some((noted) => noted.id === id)) return;
  if (value !== NOTHING && value !== undefined) return void steps?.push({ id, operator, value });
  const failed = typeof test === 'function' ? labelOf(test) : test;
  steps?.push({ id, operator, value: undefined, ...(failed && { failed }) });
}

type TracedStep = Pick<Step, 'id' | 'operator'> &
  Partial<Pick<Step, 'inner' | 'run'>> & { readonly test: Step['test'] | string };
