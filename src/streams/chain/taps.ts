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
import { writtenPipes, type WrittenOperator } from './written-pipes.js';

type Listener = Subscriber<unknown>;

/** One of Pincer's steps, or the way into and out of one of RxJS's operators. */
type Part = Step | { readonly input: Listener; readonly output: Listener };

const TAPPED = Symbol('tapped');
/** RxJS's operators take ids between those of the steps around them. */
const ID_STRIDE = 1 / 1024;

/** Taps the lines that begin at `roots`, unless they are tapped already. `source` made the chain. */
export function tapOperators(roots: readonly Listener[], source: object): void {
  const fresh = roots.filter((root) => !(TAPPED in root));
  if (fresh.length === 0) return;
  const pipes = writtenPipes(Function.prototype.toString.call(source));
  let count = 0;
  for (const line of fresh.flatMap(linesFrom)) {
    const steps = line.filter(isStep);
    const kinship = (pipe: WrittenOperator[]): number =>
      steps.filter(({ operator }) => pipe.some(({ name }) => name === operator)).length;
    const [pipe = []] = pipes.toSorted((a, b) => kinship(b) - kinship(a));
    if (pipes.length > 1) pipes.splice(pipes.indexOf(pipe), 1);
    for (const { input, output, written } of lanesOf(line, pipe, roots.length > 1)) {
      const after = line.slice(0, line.findIndex(feeds(input))).findLast(isStep);
      const id = (after?.id ?? (steps[0]?.id ?? 1) - 1) + ID_STRIDE * ++count;
      tap(input, output, id, written);
    }
  }
  for (const root of fresh) Object.assign(root, { [TAPPED]: true });
}

const isStep = (part: Part): part is Step => 'operator' in part;
const feeds = (input: Listener) => (part: Part) => !isStep(part) && part.input === input;

/** Each way that a value can take from a subscriber. */
function linesFrom(from: Listener | undefined): Part[][] {
  if (from instanceof Fork) return from.branches.flatMap(linesFrom);
  if (from instanceof StepSubscriber) {
    const steps = from.steps.filter(({ channel }) => !channel);
    return linesFrom(from.target).map((rest) => [...steps, ...rest]);
  }
  const output: unknown = from?.['destination'];
  if (!from || !(output instanceof Subscriber)) return [[]];
  return linesFrom(output).map((rest) => [{ input: from, output }, ...rest]);
}

interface Lane {
  input: Listener;
  output: Listener;
  written: readonly WrittenOperator[];
}

/**
 * Pairs a line's parts with what was written between the same two steps. Some operators subscribe
 * twice or not at all, so where the counts differ, the whole stretch is one lane with every name.
 */
function lanesOf(line: readonly Part[], pipe: readonly WrittenOperator[], branch: boolean): Lane[] {
  const lanes: Lane[] = [];
  let [stretch, next] = [[] as Part[], 0];
  const close = (end: number): void => {
    const written = pipe.slice(next, end);
    const own = stretch.flatMap((part, i) =>
      isStep(part) ? [] : { ...part, written: [written[i]] },
    );
    if (written.length === stretch.length) lanes.push(...own);
    else if (own.length > 0 && written.length > 0)
      lanes.push({ input: own[0].input, output: own[own.length - 1].output, written });
    [stretch, next] = [[], end + 1];
  };
  for (const part of line) {
    const at = pipe.findIndex(({ name }, i) => i >= next && isStep(part) && name === part.operator);
    if (at < 0) stretch.push(part);
    else close(at);
  }
  // What follows the end of a branch's pipe is common to all the branches.
  if (branch) stretch = stretch.slice(0, pipe.length - next);
  close(pipe.length);
  return lanes;
}

function tap(input: Listener, output: Listener, id: number, written: Lane['written']): void {
  const operator = written.map(({ name }) => name).join(', ');
  const test = operator === 'filter' ? written[0].argument : undefined;
  const lane = { id, operator, test };
  intercept(output, (value, pass) => {
    note(lane, value ?? null);
    pass();
  });
  intercept(input, (_, pass) => {
    pass();
    note(lane, NOTHING);
  });
}

/** While the agent is traced, its subscriber's values go through `listen`. */
function intercept(subscriber: Listener, listen: (value: unknown, pass: () => void) => void): void {
  const deliver = subscriber['_next'].bind(subscriber);
  const { id } = context.trace ?? {};
  subscriber['_next'] = (value) =>
    context.trace?.id === id ? listen(value, () => deliver(value)) : deliver(value);
}
