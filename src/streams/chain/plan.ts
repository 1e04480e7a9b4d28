/**
 * Fusion. Each of Pincer's operators adds a step to a plan, which is an Observable. A chain that
 * is all one plan runs as a loop over the population. Any other is subscribed for each agent, and
 * its plans run the same steps through the same `flow`.
 */
import { isObservable, Observable, type OperatorFunction, type Subscriber } from 'rxjs';
import { fail } from '../../base/errors.js';
import { context } from './context.js';
import { SECOND_COPY } from './ownership.js';
import { transducerStep, type Step } from './step.js';
import type { Transducer } from './transducer.js';

/** While a chain is being applied to its ticks, it sees each operator's steps, and may replace them. */
let applying: ((steps: readonly Step[]) => readonly Step[]) | undefined;

/** Steps that run back to back on the values of one source. */
export class Plan<T> extends Observable<T> {
  constructor(
    /** Absent if the plan starts from the agent's ticks. */
    readonly upstream: Observable<unknown> | undefined,
    readonly steps: readonly Step[],
  ) {
    super(subscribeToPlan as never);
  }
}

function subscribeToPlan(this: Plan<unknown>, subscriber: Subscriber<unknown>): void {
  const subscription =
    context.subscription ??
    fail('sense, share, decide and act run only in a chain that kind.does() returns.');
  subscription.connect(this.upstream, this.steps, subscriber);
}

/** The ticks of whichever agent subscribes. */
export const TICKS = new Plan<number>(undefined, []);

/** The operator that appends `steps` to its source. */
export function stepOperator<In, Out>(...declared: Step[]): OperatorFunction<In, Out> {
  if (context.subscription && !applying) for (const step of declared) step.inner = true;
  // An unfused chain is applied anew for each agent. Remembering the last plan lets all share one list of steps.
  let before: readonly Step[] | undefined;
  let added: readonly Step[] | undefined;
  let joined: Plan<Out>;
  return (source) => {
    const steps = applying?.(declared) ?? declared;
    if (!(source instanceof Plan)) return new Plan(source, steps);
    if (source.steps !== before || steps !== added)
      joined = new Plan(undefined, [...(before = source.steps), ...(added = steps)]);
    return source.upstream ? new Plan(source.upstream, joined.steps) : joined;
  };
}

/**
 * The operator that runs `transducer` where it stands in an agent's own chain, between the ticks and
 * the end. Anywhere else, as inside a `switchMap`, it is `otherwise`.
 */
export function transducerOperator<In, Out>(
  operator: string,
  transducer: Transducer,
  otherwise?: OperatorFunction<In, Out>,
): OperatorFunction<In, Out> {
  const append = stepOperator<In, Out>(transducerStep(operator, transducer));
  return (source) =>
    applying && (!otherwise || comesFromPlan(source))
      ? append(source)
      : (otherwise?.(source) ??
        fail(`${operator}() belongs in an agent's own chain, and not inside another operator.`));
}

const comesFromPlan = (source: Observable<unknown> | undefined): boolean =>
  source !== undefined && (source instanceof Plan || comesFromPlan(source.source));

/** Applies a chain to an empty plan. `see` gets each operator's steps, and gives those to use. */
export function apply(
  chain: OperatorFunction<number, unknown>,
  see: (steps: readonly Step[]) => readonly Step[],
): Observable<unknown> {
  const outer = applying;
  applying = see;
  try {
    return chain(TICKS);
  } finally {
    applying = outer;
  }
}

/** Learns a chain's steps, and whether they are all there is. */
export function probe(chain: OperatorFunction<number, unknown>): { steps: Step[]; fused: boolean } {
  const steps: Step[] = [];
  const result = apply(chain, (added) => (steps.push(...added), added));
  if (!(result instanceof Observable))
    fail(isObservable(result) ? SECOND_COPY : 'A chain must be an operator, such as act(…).');
  const fused = result instanceof Plan && !result.upstream;
  return { steps: fused ? [...result.steps] : steps, fused };
}
