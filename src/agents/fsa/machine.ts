import { decider, type Decider } from '../../streams/decider.js';
import { explain, inspected } from '../../streams/inspection.js';
import type { Agent } from '../../world/agent.js';
import { checkKeys, fail, inRange, show, suggest } from '../../world/errors.js';
import { oneOf } from '../../world/fields.js';
import { checkName } from '../../world/kind.js';
import { memory } from '../../world/memory.js';
import { isRecord } from '../../world/plain.js';
import { checkWeights, leanings, nested, statesIn, type Weights } from './weighted.js';

/**
 * The chance of a transition in one turn, or a function that gives it. `true` is a guard that
 * holds: the first such is taken, whatever the chances and weights. `seconds` is the time in the state.
 */
export type Chance<F, In> =
  number | ((self: Agent<F>, input: In, seconds: number) => number | boolean | undefined);

type Transitions<F, In, S extends string> = { readonly [To in S]?: Chance<F, In> };
type Hook<F, In> = (self: Agent<F>, input: In) => unknown;

export interface MachineState<F, In, Out, S extends string = string> {
  /** Decides in each turn spent here. It may be another machine, which restarts on each entry. */
  do?: Decider<F, In, Out>;
  /** Where it may go. What the chances leave of 1 is the chance of staying. */
  to?: Transitions<F, In, S>;
  enter?: Hook<F, In>;
  exit?: Hook<F, In>;
}

export interface MachineOptions<F, In, Out, S extends string> {
  /** The first is where an agent starts. A bare decider stands for `{ do }`. */
  states: Record<S, Decider<F, In, Out> | MachineState<F, In, Out, NoInfer<S>>>;
  /** Transitions from every state, tried before a state's own. */
  to?: Transitions<F, In, NoInfer<S>>;
  /** The agent's personality: a factor for the chance of each state. */
  weights?: Weights<NoInfer<S>> | ((self: Agent<F>, input: In) => Weights<NoInfer<S>>);
}

export interface Machine<F, In, Out, S extends string = string> extends Decider<F, In, Out> {
  readonly states: readonly S[];
  /** The state that a live agent is in, or `undefined` before its first turn. */
  stateOf(agent: { readonly id: number; readonly alive: boolean }): S | undefined;
}

/**
 * A probabilistic state machine. In each turn the agent makes at most one transition, and then its
 * state decides. A machine with no transitions at all draws its state afresh in each turn, by
 * weight. Each agent's state is in the snapshot, as the memory `name`.
 *
 * @example
 * decide(machine('mood', { states: {
 *   graze: { do: () => 'eat', to: { flee: (self, { wolf }) => wolf !== undefined } },
 *   flee: { do: () => 'run', to: { graze: 0.1 } },
 * } }))
 */
export function machine<F, In, const Out, S extends string>(
  name: string,
  options: MachineOptions<F, In, Out, S>,
): Machine<F, In, Out, S> {
  checkName(name, 'A machine');
  const what = `Machine "${name}"`;
  const states = compile(options as MachineOptions<F, In, Out, string>, what);
  const names = states.map((state) => state.name as S);
  const { weights } = options;
  if (isRecord(weights)) checkWeights(weights, names, `the weights of "${name}"`);
  const current = memory<string>(name, oneOf<string>('', ...names));
  const since = memory(`${name}:since`, 0);
  const timed = states.some(({ exits }) => exits.some(({ chance }) => typeof chance !== 'number'));
  const odds = new Float64Array(states.length);

  const indexOf = (self: Agent<F>): number => names.indexOf(current.get(self) as S);

  const enter = (self: Agent<F>, input: In, at: number): void => {
    current.set(self, names[at]);
    if (timed) since.set(self, self.world.tick);
    states[at].enter?.(self, input);
  };

  const leave = (self: Agent<F>, input: In, at: number): void => {
    const { decide, exit } = states[at];
    if (decide) nested.get(decide)?.leave(self as never, input as never);
    exit?.(self, input);
  };

  /** Fills `odds`, and returns their sum. */
  const weigh = (self: Agent<F>, input: In, from: number): number => {
    const seconds = timed ? (self.world.tick - since.get(self)) * self.world.step : 0;
    let leaving = 0;
    odds.fill(0);
    for (const { to, chance, label } of states[from].exits) {
      const value = typeof chance === 'number' ? chance : chance(self, input, seconds);
      if (value === true) {
        odds.fill(0);
        return (odds[to] = 1);
      }
      if (value === false || value === undefined) continue;
      odds[to] += inRange(value, label, 0, Number.MAX_VALUE);
      leaving += value;
    }
    odds[from] += Math.max(0, 1 - leaving);
    const own: Weights | undefined = typeof weights === 'function' ? weights(self, input) : weights;
    let total = 0;
    for (let i = 0; i < odds.length; i++) {
      if (odds[i] === 0) continue;
      const personal = own?.[names[i]] ?? 1;
      if (!(personal >= 0 && personal < Infinity)) checkWeights(own ?? {}, undefined, `"${name}"`);
      odds[i] *= personal;
      for (const leaning of leanings) odds[i] *= leaning[names[i]] ?? 1;
      total += odds[i];
    }
    return total;
  };

  const turn = (self: Agent<F>, input: In): Out | undefined => {
    let from = indexOf(self);
    if (from < 0) enter(self, input, (from = 0));
    const total = weigh(self, input, from);
    const certain = total === 0 ? from : odds.indexOf(total);
    const to = certain >= 0 ? certain : self.random.weighted(odds);
    if (inspected()) report(name, names, from, to, odds, total);
    if (to !== from) {
      leave(self, input, from);
      enter(self, input, to);
    }
    return states[to].decide?.(self, input);
  };

  const parts = states.flatMap(({ decide }) => decide ?? []);
  nested.set(turn, {
    names: [...names, ...parts.flatMap((part) => statesIn(part) ?? [])],
    leave(self: Agent<F>, input: In) {
      const at = indexOf(self);
      if (at >= 0) leave(self, input, at);
      current.set(self, '');
    },
  });
  const hooks = states.flatMap(({ enter, exit }) => [enter, exit]);
  return Object.assign(decider(turn, { parts: [...parts, ...hooks] }), {
    states: names,
    stateOf: (agent: Agent<F>) => names[indexOf(agent)],
  });
}

/**
 * A guard that holds once the agent has been in its state for `seconds`.
 *
 * @example rest: { to: { patrol: after(2) } }
 */
export function after(seconds: number): (self: unknown, input: unknown, spent: number) => boolean {
  inRange(seconds, 'The seconds for after()', 0);
  return (_self, _input, spent) => spent >= seconds * (1 - 1e-9);
}

interface Compiled<F, In, Out> {
  name: string;
  decide: Decider<F, In, Out> | undefined;
  enter: Hook<F, In> | undefined;
  exit: Hook<F, In> | undefined;
  exits: { to: number; chance: Chance<F, In>; label: string }[];
}

function compile<F, In, Out>(
  options: MachineOptions<F, In, Out, string>,
  what: string,
): Compiled<F, In, Out>[] {
  if (!isRecord(options?.states) || Object.keys(options.states).length === 0)
    fail(`${what} needs at least one state: { states: { idle: … } }.`);
  checkKeys(options, ['states', 'to', 'weights'], what);
  const names = Object.keys(options.states);
  const states = Object.entries(options.states).map(([name, given]) => {
    checkName(name, `Each state of ${what}`);
    const state = typeof given === 'function' ? { do: given } : given;
    if (!isRecord(state as unknown))
      fail(`${what}: state "${name}" must be a function or { do, to }, not ${show(state)}.`);
    checkKeys(state, ['do', 'to', 'enter', 'exit'], `${what}: state "${name}"`);
    return state;
  });
  const free = !options.to && states.every(({ to }) => !to);
  const anywhere = free ? Object.fromEntries(names.map((name) => [name, 1])) : options.to;
  return states.map(({ do: decide, to, enter, exit }, i) => ({
    name: names[i],
    decide,
    enter,
    exit,
    exits: [anywhere, to]
      .flatMap((transitions) => Object.entries(transitions ?? {}))
      .map(([target, chance]) => {
        const label = `${what}: the chance from "${names[i]}" to "${target}"`;
        if (!names.includes(target))
          fail(`${what} has no state "${target}" to go to. ${suggest(target, names)}`);
        if (typeof chance !== 'function') inRange(chance as number, label, 0, Number.MAX_VALUE);
        return { to: names.indexOf(target), chance: chance as Chance<F, In>, label };
      }),
  }));
}

function report(
  name: string,
  names: readonly string[],
  from: number,
  to: number,
  odds: Float64Array,
  total: number,
): void {
  const chances = names.map((state, i) => [state, total > 0 ? odds[i] / total : +(i === from)]);
  const move = from === to ? `stays in ${names[to]}` : `${names[from]} → ${names[to]}`;
  explain({
    by: 'machine',
    summary: `${name}: ${move} (${Math.round(100 * (chances[to][1] as number))}%)`,
    detail: {
      machine: name,
      from: names[from],
      to: names[to],
      chances: Object.fromEntries(chances) as unknown,
    },
  });
}
