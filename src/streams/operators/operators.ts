import type { MonoTypeOperatorFunction, OperatorFunction } from 'rxjs';
import { checkArity } from '../../base/options.js';
import { truth, type Plain } from '../../base/plain.js';
import type { Agent } from '../../world/agent.js';
import { stepOperator } from '../chain/plan.js';
import { step, type StepFunction } from '../chain/step.js';
import { ask, type AskOptions, type AsyncDecider, type NoAnswer } from './ask.js';
import { hear, type EventType, type ToldOf } from './events.js';
import { needOf, type Decider } from './decider.js';
import type { Message } from './outbox.js';
import { sense } from './sense.js';
import { share, type ShareOptions } from './share.js';

/** `More` added to `In` if that is a record, or else alone. */
type With<In, More> = In extends NotRecord
  ? More
  : In extends object
    ? Flat<Omit<In, keyof More> & More>
    : More;
/** Objects that are no records. An interface has no index signature, so a record cannot be asked for one. */
type NotRecord = Iterable<unknown> | Date | ((...args: never[]) => unknown);
type Flat<T> = { [K in keyof T]: T[K] };
type Sensors<F, In, S> = { [K in keyof S]: (self: Agent<F>, input: In) => S[K] };

/**
 * Pincer's operators, for agents with the fields `F`. A chain starts from the number of the tick,
 * and carries plain data. Every callback is a function of `(self, input)`.
 */
export interface Operators<F> {
  /**
   * Reads the world. Each sensor's reading joins the input under the sensor's name.
   *
   * @example sense({ prey: nearest(sheep, 10), hungry: (self) => self.energy < 5 })
   */
  sense: <In, S>(
    sensors: Sensors<F, In, S>,
  ) => OperatorFunction<In, With<In, { [K in keyof S]: Plain<S[K]> }>>;

  /**
   * Says something (or nothing, for `undefined`), and adds `heard` to the input: the team's
   * messages in order of speaker, the agent's own among them.
   *
   * @example share((self, { prey }) => prey?.position, { radius: 30, loss: 0.1 })
   */
  share: <In, T>(
    say: (self: Agent<F>, input: In) => T,
    options?: ShareOptions,
  ) => OperatorFunction<In, With<In, { heard: readonly Message<Plain<Exclude<T, undefined>>>[] }>>;

  /** Turns the input into a decision. On `undefined` the chain ends for this tick. */
  decide: <In, Out>(
    decider: Decider<F, In, Out>,
  ) => OperatorFunction<In, Plain<Exclude<Out, undefined>>>;

  /** Changes the world, and passes the input on. */
  act: <In>(action: (self: Agent<F>, input: In) => unknown) => MonoTypeOperatorFunction<In>;

  /** Lets the input through only if `test` holds. It is `filter`, with `self` at hand. */
  when: <In>(test: (self: Agent<F>, input: In) => boolean) => MonoTypeOperatorFunction<In>;

  /**
   * Starts a chain from the events that the agent is told, in place of the ticks.
   *
   * @example pipe(on(hit), act((self, { data }) => (self.health -= data.damage)))
   */
  on: <Types extends AnyEvent[]>(
    ...types: Types
  ) => OperatorFunction<unknown, ToldOf<Types[number]>>;

  /** Passes its input on, and also the events that the agent is told, which come first in a turn. */
  mergeOn: <In, Types extends AnyEvent[]>(
    ...types: Types
  ) => OperatorFunction<In, In | ToldOf<Types[number]>>;

  /**
   * Decides asynchronously, and passes the answer on in the tick in which it arrives. An agent has
   * one question open at a time, and ignores its inputs meanwhile.
   *
   * @example ask((self, input, { signal }) => chat(input, signal), { timeout: 2, fallback: () => '…' })
   */
  ask: <In, Out, Otherwise = NoAnswer>(
    decider: AsyncDecider<F, In, Out>,
    options?: AskOptions<F, In, Otherwise>,
  ) => OperatorFunction<In, Plain<Exclude<Out | NoInfer<Otherwise>, undefined>>>;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- An event's data is both told and heard.
type AnyEvent = EventType<any>;

/** `operator`, refusing a second argument, which would otherwise never run. */
const ofOne =
  <A>(name: string, operator: (argument: A) => unknown) =>
  (...given: [A]): unknown => {
    checkArity(given, 1, `${name}()`, 'Join several steps with pipe(…).');
    return operator(given[0]);
  };

/** What `does` hands to a chain. Every program bundles all of these, so most new operators belong in `rx/`. */
export const operators = {
  sense: ofOne('sense', sense),
  share,
  decide: ofOne('decide', (run: StepFunction) =>
    stepOperator(step('decide', run, { needsSequential: needOf(run) })),
  ),
  act: ofOne('act', (run: StepFunction) =>
    stepOperator(step('act', run, { passes: true, needsSequential: needOf(run) })),
  ),
  when: ofOne('when', (test: StepFunction) =>
    stepOperator(
      step('when', (self, input) => (truth(test(self, input)) ? input : undefined), { test }),
    ),
  ),
  on: (...types: unknown[]) => hear('on', types),
  mergeOn: (...types: unknown[]) => hear('mergeOn', types),
  ask,
} as Record<keyof Operators<object>, unknown>;
