import * as rx from 'rxjs';
import type { Observable, OperatorFunction, SchedulerLike } from 'rxjs';
import { fail, inRange, show } from '../../../base/errors.js';
import { callable, checkOptions } from '../../../base/options.js';
import { truth } from '../../../base/plain.js';
import { NOTHING, type Port, type Transducer } from '../../chain/transducer.js';
import { Queue } from '../queue.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

class Wait {
  // A private member keeps a user's value from passing for one.
  declare private readonly brand: never;

  constructor(readonly milliseconds: number) {}
}

/** A pause of so many milliseconds between the steps of a `sequence`. */
export const wait = (milliseconds: number): Wait =>
  new Wait(inRange(milliseconds, 'The milliseconds of wait()', 0));

/** The options of `sequence`. */
export interface SequenceOptions<In> {
  /**
   * Whether an input breaks off the sequence that `started` began, and starts its own. By default
   * inputs are ignored until the sequence has ended.
   */
  interrupt?: boolean | ((input: In, started: In) => boolean);
  /** What keeps time outside an agent's chain. */
  scheduler?: SchedulerLike;
}

/**
 * Turns an input into a list of steps, and passes them on one by one, pausing at each `wait`.
 *
 * @example
 * sequence(({ foe }) => (foe ? ['aim', wait(500), 'fire', wait(1000)] : []), {
 *   interrupt: ({ foe }) => !foe,
 * })
 */
export function sequence<In, const Steps extends readonly unknown[]>(
  plan: (input: In) => Steps,
  options: SequenceOptions<NoInfer<In>> = {},
): OperatorFunction<In, Exclude<Steps[number], Wait>> {
  callable(plan, 'The first argument of sequence()');
  const { interrupt = false, scheduler } = checkOptions(options, 'sequence()', {
    interrupt: (value, what) => typeof value === 'boolean' || callable(value, what),
    scheduler: undefined,
  });
  const interrupts = (input: In, started: In): boolean =>
    typeof interrupt === 'boolean' ? interrupt : truth(interrupt(input, started));
  const stepsFor = (input: In): readonly unknown[] => {
    const steps = plan(input);
    return Array.isArray(steps)
      ? steps
      : fail(`The function of sequence() must return a list of steps, or [], not ${show(steps)}.`);
  };
  const transducer: Transducer = {
    layout: { timer: 'idle', values: ['rest', 'started'] },
    next(port, input) {
      if (port.waiting && !interrupts(input as In, port.value(1))) return NOTHING;
      if (port.waiting) port.wakeAt(Infinity, 0);
      begin(port, stepsFor(input as In), typeof interrupt === 'function' ? input : undefined);
      return NOTHING;
    },
    wake: goOn,
    busy: (port) => port.waiting,
  };
  return timed('sequence', 0, scheduler, transducer, (source) =>
    playEach(source, stepsFor, interrupts, scheduler),
  ) as OperatorFunction<In, never>;
}

/** Emits up to the first pause, and queues each later step as two items: whether it is a pause, and its length or value. */
function begin(port: Port, steps: readonly unknown[], started: unknown): void {
  let at = 0;
  while (at < steps.length && !(steps[at] instanceof Wait)) port.emit(steps[at++]);
  if (at === steps.length) return finish(port);
  port.wakeIn((steps[at] as Wait).milliseconds);
  const rest: unknown[] = [];
  while (++at < steps.length) {
    const step = steps[at];
    if (step instanceof Wait) rest.push(true, step.milliseconds);
    else rest.push(false, kept(step));
  }
  port.setValue(0, Queue.of(rest));
  port.setValue(1, kept(started));
}

function goOn(port: Port): void {
  const rest = Queue.of(port.value(0));
  let at = 0;
  for (; at < rest.length && !rest.at(at); at += 2) port.emit(rest.at(at + 1));
  if (at === rest.length) return finish(port);
  port.wakeIn(rest.at(at + 1) as number);
  port.setValue(0, rest.drop(at + 2));
}

function finish(port: Port): void {
  if (port.value(0) === undefined) return;
  port.setValue(0, undefined);
  port.setValue(1, undefined);
}

/** The same on any Observable. */
function playEach<In>(
  source: Observable<In>,
  stepsFor: (input: In) => readonly unknown[],
  interrupts: (input: In, started: In) => boolean,
  scheduler: SchedulerLike | undefined,
): Observable<unknown> {
  const stream = (step: unknown): Observable<unknown> =>
    step instanceof Wait
      ? rx.timer(step.milliseconds, scheduler).pipe(rx.ignoreElements())
      : rx.of(step);
  return rx.defer(() => {
    let playing: [In] | undefined;
    return source.pipe(
      rx.filter((input) => !playing || interrupts(input, playing[0])),
      rx.switchMap((input) => {
        playing = [input];
        const ended = rx.tap({ complete: () => (playing = undefined) });
        return rx.from(stepsFor(input)).pipe(rx.concatMap(stream), ended);
      }),
    );
  });
}
