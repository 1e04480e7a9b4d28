/**
 * Adds RxJS's own operators to an inspected agent's trace. It follows that agent's subscribers
 * downstream and listens in on them, so the chains of other agents stay as they are.
 */
import { Subscriber } from 'rxjs';
import { context } from './context.js';
import { note } from './flow.js';
import type { Step } from './step.js';
import { Fork, StepSubscriber } from './step-subscriber.js';
import { NOTHING } from './transducer.js';
import { isCalled, UNNAMED, writtenPipes, type WrittenOperator } from './written-pipes.js';

type AnySubscriber = Subscriber<unknown>;
type Written = readonly WrittenOperator[];

/** One of Pincer's steps, or the way into and out of one of RxJS's operators. */
type Part = Step | { readonly input: AnySubscriber; readonly output: AnySubscriber };

const TAPPED = Symbol('tapped');
/** RxJS's operators take ids between those of the steps around them. */
const ID_STRIDE = 1 / 1024;
/** The operators of RxJS that put exactly one subscriber in a line. */
const ONE_SUBSCRIBER =
  /^(map|filter|scan|tap|(take|skip)(While)?|distinct(UntilChanged)?|pairwise|delay|(throttle|debounce|audit|sample|buffer)Time|bufferCount|(switch|merge|concat|exhaust)Map|withLatestFrom)$/;

/** Taps the lines that begin at `roots`, unless they are tapped already. `source` made the chain. */
export function tapOperators(roots: readonly AnySubscriber[], source: object): void {
  const fresh = roots.filter((root) => !(TAPPED in root));
  if (fresh.length === 0) return;
  const pipes = writtenPipes(Function.prototype.toString.call(source));
  const lines = fresh.flatMap(linesFrom);
  let count = 0;
  for (const [i, line] of lines.entries()) {
    const steps = line.filter(isStep);
    const pipe = pipes.length === lines.length ? pipes[i] : undefined;
    for (const { input, output, written } of tapPointsOf(line, pipe, lines.length > 1)) {
      const after = line.slice(0, line.findIndex(feeds(input))).findLast(isStep);
      const id = (after?.id ?? (steps[0]?.id ?? 1) - 1) + ID_STRIDE * ++count;
      tap(input, output, id, written);
    }
  }
  for (const root of fresh) Object.assign(root, { [TAPPED]: true });
}

const isStep = (part: Part): part is Step => 'operator' in part;
const feeds = (input: AnySubscriber) => (part: Part) => !isStep(part) && part.input === input;

/** The lines from a subscriber: each path that a value can take, through any forks, to the chain's end. */
function linesFrom(from: AnySubscriber | undefined): Part[][] {
  if (from instanceof Fork) return from.branches.flatMap(linesFrom);
  if (from instanceof StepSubscriber) {
    const steps = from.steps.filter(({ channel }) => !channel);
    return linesFrom(from.target).map((rest) => [...steps, ...rest]);
  }
  const output: unknown = from?.['destination'];
  if (!from || !(output instanceof Subscriber)) return [[]];
  return linesFrom(output).map((rest) => [{ input: from, output }, ...rest]);
}

/** A stretch of RxJS's operators that the trace shows as one step. */
interface TapPoint {
  input: AnySubscriber;
  output: AnySubscriber;
  written: Written;
}

/** Pairs a line's parts with what was written between the same two steps. */
function tapPointsOf(
  line: readonly Part[],
  pipe: Written | undefined,
  branch: boolean,
): TapPoint[] {
  if (!pipe) return branch ? [] : line.flatMap((part) => paired([part], [UNNAMED]));
  // A name marks a place only if no such step is hidden within another operator.
  const steps = line.filter(isStep);
  const marksPlace = (operator: string): boolean =>
    steps.filter((step) => step.operator === operator).length ===
    pipe.filter(({ name }) => isCalled(operator, name)).length;
  const points: TapPoint[] = [];
  let [stretch, next] = [[] as Part[], 0];
  for (const part of line)
    if (isStep(part) && marksPlace(part.operator)) {
      const at = pipe.findIndex(({ name }, i) => i >= next && isCalled(part.operator, name));
      if (at < 0) return tapPointsOf(line, undefined, branch);
      points.push(...paired(stretch, pipe.slice(next, at)));
      [stretch, next] = [[], at + 1];
    } else stretch.push(part);
  const rest = pipe.slice(next);
  if (!branch) return [...points, ...paired(stretch, rest)];
  // What follows the end of a branch's pipe is common to all the branches.
  return rest.every(isOnePart)
    ? [...points, ...paired(stretch.slice(0, rest.length), rest)]
    : points;
}

/** An operator may be several parts or none. If that leaves any doubt, all share one point. */
function paired(stretch: readonly Part[], written: Written): TapPoint[] {
  const own = stretch.flatMap((part, i) =>
    isStep(part) ? [] : { ...part, written: [written[i]] },
  );
  const doubtful = written.filter((each) => !isOnePart(each));
  if (written.length === stretch.length && doubtful.length <= 1) return own;
  if (own.length === 0 || written.length === 0) return [];
  return [{ input: own[0].input, output: own[own.length - 1].output, written }];
}

const isOnePart = ({ name }: WrittenOperator): boolean => ONE_SUBSCRIBER.test(name);

function tap(input: AnySubscriber, output: AnySubscriber, id: number, written: Written): void {
  const operator = written.map(({ name }) => name).join(', ');
  const test = operator === 'filter' ? written[0].argument : undefined;
  const point = { id, operator, test };
  intercept(output, (value, pass) => {
    note(point, value ?? null);
    pass();
  });
  intercept(input, (_, pass) => {
    pass();
    note(point, NOTHING);
  });
}

/** While the agent is traced, its subscriber's values go through `listen`. */
function intercept(
  subscriber: AnySubscriber,
  listen: (value: unknown, pass: () => void) => void,
): void {
  const deliver = subscriber['_next'].bind(subscriber);
  const { id } = context.trace ?? {};
  subscriber['_next'] = (value) =>
    context.trace?.id === id ? listen(value, () => deliver(value)) : deliver(value);
}
