import * as rx from 'rxjs';
import type { Observable, OperatorFunction, SchedulerLike } from 'rxjs';
import { fail, inRange, show } from '../../../base/errors.js';
import { callable, checkOptions } from '../../../base/options.js';
import { truth } from '../../../base/plain.js';
import { NOTHING, type Port, type Transducer } from '../../chain/transducer.js';
import { kept } from './kept.js';
import { timed } from './timed.js';

class Wait {
  // A private member keeps a user's value from passing for one.
  declare private readonly brand: never;

  constructor(readonly milliseconds: number) {}
}

/** A pause between the steps of a `sequence`. */
export const wait = (milliseconds: number): Wait =>
  new Wait(inRange(milliseconds, 'The milliseconds of wait()', 0));

export interface SequenceOptions<In> {
  /**
   * Whether an input breaks off the sequence that `started` began, and starts its own. By default
   * inputs are ignored until the sequence has ended.
   */
  interrupt?: boolean | ((input: In, started: In) => boolean);
  /** What keeps time outside an agent's chain. */
  scheduler?: SchedulerLike;
}

/** A step as plain data. */
type Move = { readonly wait: number } | { readonly value: unknown };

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
  const movesFor = (input: In): Move[] => {
    const steps = plan(input);
    if (!Array.isArray(steps))
      fail(`The function of sequence() must return a list of steps, or [], not ${show(steps)}.`);
    return steps.map((value: unknown) =>
      value instanceof Wait ? { wait: value.milliseconds } : { value },
    );
  };
  const transducer: Transducer = {
    layout: { timer: 'idle', values: ['rest', 'started'] },
    next(port, input) {
      if (port.waiting && !interrupts(input as In, port.value(1))) return NOTHING;
      if (port.waiting) port.wakeAt(Infinity, 0);
      play(port, movesFor(input as In), typeof interrupt === 'function' ? input : undefined);
      return NOTHING;
    },
    wake: (port) => play(port, port.value(0), port.value(1)),
    busy: (port) => port.waiting,
  };
  return timed('sequence', 0, scheduler, transducer, (source) =>
    playEach(source, movesFor, interrupts, scheduler),
  ) as OperatorFunction<In, never>;
}

/** Emits up to the first pause, and keeps the rest. */
function play(port: Port, moves: readonly Move[], started: unknown): void {
  let at = 0;
  for (let move; (move = moves.at(at)) && 'value' in move; at++) port.emit(move.value);
  const pause = moves.at(at) as { wait: number } | undefined;
  if (pause) port.wakeIn(pause.wait);
  else if (port.value(0) === undefined) return;
  const rest = pause && moves.slice(at + 1).map((it) => ('value' in it ? keptMove(it) : it));
  port.setValue(0, kept(rest));
  port.setValue(1, pause && kept(started));
}

const keptMove = ({ value }: { value: unknown }): Move => ({ value: kept(value) });

/** The same on any Observable. */
function playEach<In>(
  source: Observable<In>,
  movesFor: (input: In) => Move[],
  interrupts: (input: In, started: In) => boolean,
  scheduler: SchedulerLike | undefined,
): Observable<unknown> {
  const stream = (move: Move): Observable<unknown> =>
    'value' in move ? rx.of(move.value) : rx.timer(move.wait, scheduler).pipe(rx.ignoreElements());
  return rx.defer(() => {
    let playing: [In] | undefined;
    return source.pipe(
      rx.filter((input) => !playing || interrupts(input, playing[0])),
      rx.switchMap((input) => {
        playing = [input];
        const ended = rx.tap({ complete: () => (playing = undefined) });
        return rx.from(movesFor(input)).pipe(rx.concatMap(stream), ended);
      }),
    );
  });
}
