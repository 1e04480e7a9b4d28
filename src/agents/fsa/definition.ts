/** How a machine is declared, and the checked form in which it runs. */
import { aKind, type Decider } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import { fail, inRange, show, suggest } from '../../base/errors.js';
import { checkName, type Kind } from '../../world/kind.js';
import { isRecord } from '../../base/plain.js';
import { callable, checkOptions, keyed } from '../../base/options.js';
import type { Weights } from './weighted.js';
import { waitOf } from './after.js';

/**
 * The chance of a transition in one turn, or a function that gives it. `true` is a guard that
 * holds: the first such is taken, whatever the chances and weights. `seconds` is the time in the state.
 */
export type Chance<F, In> =
  number | ((self: Agent<F>, input: In, seconds: number) => number | boolean | undefined);

/** The first branch is never taken. It is there so that TypeScript infers `F` and `In` from an annotated guard. */
type Transitions<F, In, S extends string> = [S] extends [never]
  ? { readonly [to: string]: Chance<F, In> }
  : { readonly [To in S]?: Chance<F, In> };
type Hook<F, In> = (self: Agent<F>, input: In) => unknown;

/** One state of a machine. */
export interface MachineState<F, In, Out, S extends string = string> {
  /** Decides in each turn spent here. It may be another machine, which restarts on each entry. */
  do?: Decider<F, In, Out>;
  /** Where it may go. What the chances leave of 1 is the chance of staying. */
  to?: Transitions<F, In, S>;
  /** Called on the way in. */
  enter?: Hook<F, In>;
  /** Called on the way out. */
  exit?: Hook<F, In>;
}

/** What `machine` takes. `S` is the union of the names of its states. */
export interface MachineOptions<F, In, Out, S extends string> {
  /** The kind of agent that it decides for. It gives `self` its type in every callback. */
  kind?: Kind<F>;
  /** The first is where an agent starts. A bare decider stands for `{ do }`. */
  states: Record<S, Decider<F, In, Out> | MachineState<F, In, Out, NoInfer<S>>>;
  /** Transitions from every state, tried before a state's own. */
  to?: Transitions<F, In, NoInfer<S>>;
  /** The agent's personality: a factor for the chance of each state. */
  weights?: Weights<NoInfer<S>> | ((self: Agent<F>, input: In) => Weights<NoInfer<S>>);
}

interface CompiledState<F, In, Out> {
  name: string;
  decide: Decider<F, In, Out> | undefined;
  enter: Hook<F, In> | undefined;
  exit: Hook<F, In> | undefined;
  /** Whether any of its chances is a function, and so is told the time in the state. */
  guarded: boolean;
  /** `own` tells the state's own transitions from those of every state. */
  exits: { to: number; chance: Chance<F, In>; label: string; own: boolean }[];
}

/** The options that a machine's state and a dynamics' mode have in common. */
export const STATE_OPTIONS = { do: callable, to: keyed, enter: callable, exit: callable };

/** Checks a machine's options, and gives each state its list of transitions. */
export function compile<F, In, Out>(
  options: MachineOptions<F, In, Out, string>,
  what: string,
): CompiledState<F, In, Out>[] {
  if (!isRecord(options?.states) || Object.keys(options.states).length === 0)
    fail(`${what} needs at least one state: { states: { idle: … } }.`);
  checkOptions(options, what, { kind: aKind, states: undefined, to: keyed, weights: undefined });
  const names = Object.keys(options.states);
  const states = Object.entries(options.states).map(([name, given]) => {
    checkName(name, `Each state of ${what}`);
    const state = typeof given === 'function' ? { do: given } : given;
    if (typeof state !== 'object' || state === null)
      fail(`${what}: state "${name}" must be a function or { do, to }, not ${show(state)}.`);
    checkOptions(state, `${what}: state "${name}"`, STATE_OPTIONS);
    return state;
  });
  const free = !options.to && states.every(({ to }) => !to);
  const anywhere = free ? Object.fromEntries(names.map((name) => [name, 1])) : options.to;
  return states.map(({ do: decide, to, enter, exit }, i) => ({
    name: names[i],
    decide,
    enter,
    exit,
    guarded: [anywhere, to]
      .flatMap((all) => Object.values(all ?? {}))
      .some((chance) => typeof chance === 'function'),
    exits: [anywhere, to]
      .flatMap((transitions, own) =>
        Object.entries(transitions ?? {}).map(([target, chance]) => ({
          target,
          chance,
          own: own > 0,
        })),
      )
      // A shared `after` does not apply in its own target, where it would hold the agent for good.
      .filter(
        ({ target, chance, own }) => own || target !== names[i] || waitOf(chance) === undefined,
      )
      .map(({ target, chance, own }) => {
        const label = `${what}: the chance from "${names[i]}" to "${target}"`;
        if (!names.includes(target))
          fail(`${what} has no state "${target}" to go to. ${suggest(target, names)}`);
        if (typeof chance !== 'function') inRange(chance as number, label, 0, Number.MAX_VALUE);
        return { to: names.indexOf(target), chance: chance as Chance<F, In>, label, own };
      }),
  }));
}
