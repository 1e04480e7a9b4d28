import { decider } from '../../streams/operators/decider.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import { checkKeys, fail, show, whole } from '../../base/errors.js';
import { checkName, Kind } from '../../world/kind.js';
import { isRecord } from '../../base/plain.js';
import { callable, keyed } from '../../base/options.js';
import { madeOnce } from '../made-once.js';
import type { Sample } from './activations.js';
import { Automaton } from './automaton.js';
import { sequence } from './cognition.js';
import { Frame } from './frame.js';
import { Learner, type Goal } from './learning.js';
import { compileModes } from './modes.js';
import { MODE, Scope } from './scope.js';
import type {
  AnyOptions,
  Declarations,
  Dynamics,
  DynamicsOptions,
  FieldName,
  Self,
} from './types.js';

/**
 * A hybrid dynamical system: variables that follow differential equations, and modes that switch
 * when guards hold. Each call moves the agent's variables on by one tick, and then its mode
 * decides. Equations may read and drive the fields of `kind` too. The rest of the state is in the
 * snapshot, as the memory `name`.
 *
 * @example
 * decide(dynamics('bounce', ball, {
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
  kind: Kind<F>,
  options: Declarations<NoInfer<F>, In, V, A, C, I> &
    DynamicsOptions<NoInfer<F>, In, Out, V | A | C | I | FieldName<F>, M, G>,
): Dynamics<F, In, NoInfer<[Out] extends [never] ? M : Out>, V | A | C | FieldName<F>, M, G>;
export function dynamics(name: string, kind: Kind<unknown>, given: object): unknown {
  const options = given as AnyOptions;
  const scope = new Scope(check(name, kind, options), kind, options);
  const { modes, tasks } = compileModes(options, scope);
  const names = modes.map((mode) => mode.name);
  const learner = new Learner(name, scope, options.measures, names);
  const frame = new Frame(name, scope, options.inputs);
  const substeps = whole(options.substeps ?? 1, `${scope.what}: substeps`, 1, 100_000);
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
    explain({ by: 'dynamics', summary: `${name}: ${moves.join(', ') || `in ${mode}`}`, detail });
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
  return Object.assign(decider(turn, { leave, parts: [...parts, ...hooks] }), {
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

const KEYS = [
  ...['variables', 'activations', 'coefficients', 'inputs', 'flow', 'modes', 'to', 'do'],
  ...['multiplier', 'margin', 'measures', 'method', 'substeps'],
];

/** Returns how errors name this dynamics. */
function check(name: string, kind: Kind<unknown>, options: AnyOptions): string {
  checkName(name, 'A dynamics');
  const what = `Dynamics "${name}"`;
  if (!(kind instanceof Kind))
    fail(`${what} needs a kind as its second argument, not ${show(kind)}.`);
  if (!isRecord(options)) fail(`${what} needs options, such as { variables, flow }.`);
  checkKeys(options, KEYS, what);
  if (options.do !== undefined) callable(options.do, `${what}: do`);
  for (const key of ['to', 'measures'] as const)
    if (options[key] !== undefined) keyed(options[key], `${what}: ${key}`);
  if (options.multiplier !== undefined && !options.activations)
    fail(`${what}: the multiplier applies only to activations. Declare some, or remove it.`);
  return what;
}
