import type { Recall, Stateful } from '../../streams/operators/decider-state.js';
import { decider, restart, type Decider } from '../../streams/operators/decider.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import type { Agent } from '../../world/agent.js';
import { inRange } from '../../base/errors.js';
import { codeLabel } from '../../base/function-label.js';
import { oneOf } from '../../world/fields.js';
import { tableOf } from '../../world/internal.js';
import { checkName } from '../../world/kind.js';
import { memory } from '../../world/memory.js';
import { checkArity } from '../../base/options.js';
import { madeOnce } from '../made-once.js';
import { compile, type MachineOptions } from './definition.js';
import { checkWeights, fits, type Weights } from './weighted.js';

const STAY = -1;

/** A state machine. Its `stateOf` gives the name of an agent's state, or `undefined` before its first turn. */
export interface Machine<F, In, Out, S extends string = string>
  extends Decider<F, In, Out>, Stateful<S | undefined> {
  /** The names of its states, in order. */
  readonly states: readonly S[];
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
  checkArity(arguments, 2, 'machine()', 'Put `to` and `weights` beside `states`.');
  checkName(name, 'A machine');
  const what = `Machine "${name}"`;
  const states = compile(options as MachineOptions<F, In, Out, string>, what);
  const names = states.map((state) => state.name as S);
  const { weights } = options;
  const weighing = `the weights of "${name}"`;
  if (weights !== undefined && typeof weights !== 'function')
    checkWeights(weights, names, weighing);
  const checkMadeOnce = madeOnce(what);
  const current = memory<string>(name, oneOf<string>('', ...names));
  const since = memory(`${name}:since`, 0);
  const odds = new Float64Array(states.length);

  const indexOf = (self: Agent<F>): number => {
    const state = current.get(self);
    let at = names.length - 1;
    while (at >= 0 && names[at] !== state) at--;
    return at;
  };

  const spent = (self: Agent<F>): number => {
    const { store } = tableOf(self).turn;
    return (store.timeInTicks - since.get(self)) * store.step;
  };

  const enter = (self: Agent<F>, input: In, at: number): void => {
    current.set(self, names[at]);
    if (states[at].guarded) since.set(self, tableOf(self).turn.store.timeInTicks);
    states[at].enter?.(self, input);
  };

  const leave = (self: Agent<F>, input: In, at: number): void => {
    const { decide, exit } = states[at];
    restart(decide, self, input);
    exit?.(self, input);
  };

  /** Multiplies `odds` by every weight, and draws from them by roulette-wheel selection. */
  const draw = (self: Agent<F>, input: In, from: number): number => {
    const own: Weights | undefined = typeof weights === 'function' ? weights(self, input) : weights;
    if (typeof weights === 'function' && own !== undefined && !fits(own, names))
      checkWeights(own, names, weighing);
    const outer = tableOf(self).turn.decisions.weights;
    let total = 0;
    let last = from;
    for (let i = 0; i < odds.length; i++) {
      if (odds[i] === 0) continue;
      const personal = own?.[names[i]] ?? 1;
      if (!(personal >= 0 && personal < Infinity)) checkWeights(own ?? {}, undefined, `"${name}"`);
      let odd = odds[i] * personal;
      for (let k = 0; k < outer.length; k++) odd *= outer[k][names[i]] ?? 1;
      total += odds[i] = odd;
      if (odd > 0) last = i;
    }
    const to = odds[last] === total ? last : self.random.weighted(odds);
    if (inspected())
      report(name, names, from, to, to !== from, { odds: total > 0 ? odds : undefined });
    return to === from ? STAY : to;
  };

  /** The state to go to, which may be `from` again, or `STAY`. */
  const choose = (self: Agent<F>, input: In, from: number): number => {
    const { exits, guarded } = states[from];
    const seconds = guarded ? spent(self) : 0;
    let leaving = 0;
    let certain = from;
    let enters = false;
    let guard: unknown;
    for (let i = 0; i < exits.length; i++) {
      const { to, chance, label } = exits[i];
      const value = typeof chance === 'number' ? chance : chance(self, input, seconds);
      if (value === false || value === undefined || value === 0) continue;
      if (value === true) {
        certain = to;
        guard = chance;
        enters = to !== from || exits[i].own;
        leaving = 0;
        break;
      }
      if (leaving === 0) for (let k = 0; k < odds.length; k++) odds[k] = 0;
      odds[to] += inRange(value, label, 0, Number.MAX_VALUE);
      leaving += value;
    }
    if (leaving === 0) {
      if (inspected()) report(name, names, from, certain, enters, { guard });
      return enters ? certain : STAY;
    }
    odds[from] += Math.max(0, 1 - leaving);
    return draw(self, input, from);
  };

  const turn = (self: Agent<F>, input: In): Out | undefined => {
    checkMadeOnce?.(self);
    let from = indexOf(self);
    if (from < 0) enter(self, input, (from = 0));
    const to = choose(self, input, from);
    if (to === STAY) return states[from].decide?.(self, input);
    leave(self, input, from);
    enter(self, input, to);
    return states[to].decide?.(self, input);
  };

  const forget = (self: Agent<F>, input: In): void => {
    const at = indexOf(self);
    if (at >= 0) leave(self, input, at);
    current.set(self, '');
  };
  const parts = states.map(({ decide }) => decide);
  const hooks = states.flatMap(({ enter, exit }) => [enter, exit]);
  const traits = { name, states: names, leave: forget, parts: [...parts, ...hooks] };
  const state = (recall: Recall): string | undefined => recall(current) || undefined;
  const made = Object.assign(decider(turn, { ...traits, state }), { states: names });
  return made as Machine<F, In, Out, S>;
}

function report(
  name: string,
  names: readonly string[],
  from: number,
  to: number,
  enters: boolean,
  { odds, guard }: { odds?: Float64Array; guard?: unknown },
): void {
  const total = odds?.reduce((sum, odd) => sum + odd) ?? 1;
  const chances = names.map((state, i) => [state, odds ? odds[i] / total : +(i === to)]);
  const move = enters ? `${names[from]} → ${names[to]}` : `stays in ${names[to]}`;
  // A function that is written in `to` gets the name of its state, so its code says more.
  const held =
    typeof guard === 'function' &&
    (guard.name && guard.name !== names[to] ? guard.name : codeLabel(String(guard)));
  const why = held || `${Math.round(100 * (chances[to][1] as number))}%`;
  explain({
    by: 'machine',
    name,
    summary: `${name}: ${move} (${why})`,
    detail: {
      machine: name,
      from: names[from],
      to: names[to],
      ...(held && { guard: held }),
      chances: Object.fromEntries(chances) as unknown,
    },
  });
}
