import type { Recall } from '../../streams/operators/decider-state.js';
import { aKind, decider } from '../../streams/operators/decider.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import { fail, positive, whole } from '../../base/errors.js';
import { checkName, type Kind } from '../../world/kind.js';
import { isRecord } from '../../base/plain.js';
import { callable, checkOptions, keyed, oneOfNames } from '../../base/options.js';
import { madeOnce } from '../made-once.js';
import type { Sample } from './activations.js';
import { Automaton } from './automaton.js';
import { sequence } from './cognition.js';
import { RegisterFrame } from './frame.js';
import type { Goal } from './goal.js';
import { Learner } from './learning.js';
import { compileModes } from './modes.js';
import { MODE, VariableScope } from './scope.js';
import type { AnyOptions, Declarations, Dynamics, DynamicsOptions, FieldName } from './types.js';
import type { Self } from './variables.js';

type AllOptions<
  F,
  In,
  Out,
  V extends string,
  A extends string,
  C extends string,
  I extends string,
  M extends string,
  G extends string,
> = Declarations<NoInfer<F>, In, V, A, C, I> &
  DynamicsOptions<NoInfer<F>, In, Out, V | A | C | I | FieldName<F>, M, G>;

/** With no `do` anywhere, the decision is the name of the mode. */
type Made<F, In, Out, Own extends string, M extends string, G extends string> = Dynamics<
  F,
  In,
  NoInfer<[Out] extends [never] ? M : Out>,
  Own | FieldName<F>,
  M,
  G,
  Own
>;

/**
 * A hybrid dynamical system: variables that follow differential equations, and modes that switch
 * when guards hold. Each call moves the agent's variables on by one tick, and then its mode
 * decides. Equations may read and drive the fields of `kind` too. The rest of the state is in the
 * snapshot, as the memory `name`. The kind may also be an argument of its own, before the options.
 *
 * @example
 * decide(dynamics('bounce', {
 *   kind: ball,
 *   variables: { rise: 0 },
 *   modes: { fly: {
 *     flow: { height: (v) => v.rise, rise: -9.8 },
 *     to: { fly: { when: (v) => v.height < 0 && v.rise < 0, reset: { rise: (v) => -v.rise } } },
 *   } },
 * }))
 */
export function dynamics<
  F,
  In,
  const Out = never,
  V extends string = never,
  A extends string = never,
  C extends string = never,
  I extends string = never,
  M extends string = 'main',
  G extends string = never,
>(
  name: string,
  ...rest:
    | [options: { kind: Kind<F> } & AllOptions<F, In, Out, V, A, C, I, M, G>]
    | [kind: Kind<F>, options: AllOptions<F, In, Out, V, A, C, I, M, G>]
): Made<F, In, Out, V | A | C, M, G>;
export function dynamics(name: string, second: object, third?: object): unknown {
  checkName(name, 'A dynamics');
  const what = `Dynamics "${name}"`;
  if (third !== undefined) keyed(third, `The options of ${what}`);
  const options = check(third === undefined ? second : { ...third, kind: second }, what);
  const scope = new VariableScope(what, options.kind, options);
  const { modes, tasks } = compileModes(options, scope);
  const names = modes.map((mode) => mode.name);
  const learner = new Learner(name, scope, options.measures, names);
  const frame = new RegisterFrame(name, scope, options.inputs);
  const { substeps = 1 } = options;
  const automaton = new Automaton(frame, scope, modes, tasks, learner, substeps);
  const parts = modes.flatMap((mode) => mode.do ?? []);
  const order = (r: Float64Array): string[] => sequence(tasks, r).map(({ mode }) => names[mode]);

  const report = (mode: string): void => {
    const { switches } = automaton;
    const moves = switches.map(({ from, to, why }) => `${from} → ${to} (${why})`);
    const detail: Omit<Sample, 'tick' | 'time'> = {
      dynamics: name,
      mode,
      activations: frame.record(scope.all('activation').length > 0 ? 'activation' : 'variable'),
      values: frame.record('activation', 'variable', 'coefficient', 'input', 'field'),
      sequence: order(frame.registers),
      switches,
    };
    explain({
      by: 'dynamics',
      name,
      summary: `${name}: ${moves.join(', ') || `in ${mode}`}`,
      detail,
    });
  };

  const checkMadeOnce = madeOnce(scope.what);
  const turn = (self: Self, input: unknown): unknown => {
    checkMadeOnce?.(self);
    const mode = automaton.turn(self, input);
    if (inspected()) report(mode.name);
    return parts.length === 0 ? mode.name : mode.do?.(self, input, frame.variables);
  };

  const leave = (self: Self, input: unknown): void => automaton.leave(self, input);
  const live = (agent: Self): Self =>
    agent?.world ? agent : fail(`${scope.what} needs a live agent, such as world.find() gives.`);
  const hooks = modes.flatMap(({ enter, exit }) => [enter, exit]);
  const state = (recall: Recall): object => {
    const { mode, values } = frame.state(recall);
    return { mode: names[mode], values };
  };
  return Object.assign(decider(turn, { name, state, leave, parts: [...parts, ...hooks] }), {
    modes: names,
    modeOf: (agent: Self) => names[frame.peek(live(agent))[MODE]],
    sequenceOf: (agent: Self) => order(frame.peek(live(agent))),
    get: (agent: Self, variable: string) => frame.get(live(agent), variable),
    set(agent: Self, values: Record<string, number>) {
      keyed(values, `${scope.what}: what set() is given`);
      for (const [variable, value] of Object.entries(values))
        frame.set(live(agent), variable, value);
    },
    train(agent: Self, ...goals: Goal[]) {
      for (const goal of goals) learner.train(frame, live(agent), goal);
    },
    stopTraining: (agent: Self) => learner.stop(live(agent)),
  });
}

type KindedOptions = AnyOptions & { kind: Kind<unknown> };

function check(given: object, what: string): KindedOptions {
  if (!isRecord(given) || given.kind === undefined)
    fail(`${what} needs its kind among its options, as in { kind, variables, flow }.`);
  // These options are checked when the modes are compiled.
  const later = undefined;
  const options = checkOptions(given as unknown as KindedOptions, what, {
    kind: aKind,
    variables: keyed,
    activations: keyed,
    coefficients: keyed,
    inputs: keyed,
    flow: later,
    modes: later,
    to: keyed,
    do: callable,
    multiplier: later,
    margin: positive,
    measures: keyed,
    method: oneOfNames('rk4', 'euler'),
    substeps: (count, what) => whole(count, what, 1, 100_000),
  });
  if (options.multiplier !== undefined && !options.activations)
    fail(`${what}: the multiplier applies only to activations. Declare some, or remove it.`);
  return options;
}
