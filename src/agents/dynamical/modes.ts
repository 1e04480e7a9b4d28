/** Checks the modes of a dynamics, and compiles their equations, guards and resets. */
import { checkOptions } from '../../base/options.js';
import { fail, show, suggest } from '../../base/errors.js';
import { clamp } from '../../base/math.js';
import { isRecord } from '../../base/plain.js';
import { STATE_OPTIONS } from '../fsa/definition.js';
import { finished, overtaken, type Task } from './cognition.js';
import type { AnyEquations, AnyFormula, Routine } from './formula.js';
import type { RegisterFrame } from './frame.js';
import { FlowIntegrator } from './integrator.js';
import { equationsInto, evaluator, formulaInto, inTurn } from './routines.js';
import { LIMIT, type ScopeEntry, type VariableScope } from './scope.js';
import type { AnyMode, AnyOptions } from './types.js';

/** The target that stands for the strongest task. */
export const NEXT = -1;

export interface Exit {
  readonly to: number;
  readonly holds: (frame: RegisterFrame) => number;
  readonly reset: Routine | undefined;
  /** For whoever inspects the agent. */
  readonly why: string;
}

export interface CompiledMode extends Pick<AnyMode, 'do' | 'enter' | 'exit'> {
  readonly name: string;
  readonly integrator: FlowIntegrator;
  readonly exits: readonly Exit[];
}

export function compileModes(
  options: AnyOptions,
  scope: VariableScope,
): { modes: CompiledMode[]; tasks: Task[] } {
  const { modes: given = { main: {} }, margin = 1 } = options;
  if (!isRecord(given) || Object.keys(given).length === 0)
    fail(`${scope.what}: modes must name at least one mode, such as { fall: { flow, to } }.`);

  const names = Object.keys(given);
  const placeOf = (name: string): string =>
    `${scope.what}${options.modes ? `, mode "${name}"` : ''}`;
  const tasks = names.flatMap((name, mode) => {
    const intention = intentionOf(name, given[name], scope, placeOf(name));
    return intention ? { mode, intention: intention.slot } : [];
  });
  if (options.margin !== undefined && tasks.length === 0)
    fail(`${scope.what}: the margin is for tasks. Give a mode an intention, or remove it.`);
  const targets = tasks.length > 0 ? [...names, 'next'] : names;
  const indexOf = (target: string): number => names.indexOf(target);
  const shared = exitsOf(options.to, targets, indexOf, scope, scope.what);
  const integratorOf = integrators(options, scope);

  const modes = names.map((name, at): CompiledMode => {
    const mode = given[name];
    const place = placeOf(name);
    const own = tasks.find((task) => task.mode === at)?.intention;
    const exits = [
      ...shared.filter(({ to }) => to !== at && (to !== NEXT || own === undefined)),
      ...exitsOf(mode.to, targets, indexOf, scope, place),
    ];
    if (own !== undefined && mode.done !== undefined) {
      const holds = finished(evaluator(mode.done, scope, `${place}: done`), tasks, margin);
      const reset: Routine = ({ registers }) => void (registers[own] = -LIMIT);
      exits.push({ to: NEXT, holds, reset, why: 'done' });
    }
    if (own !== undefined)
      exits.push({
        to: NEXT,
        holds: overtaken(own, tasks, margin),
        reset: undefined,
        why: 'overtaken',
      });
    const { enter, exit } = mode;
    return {
      name,
      integrator: integratorOf(mode, place),
      exits,
      do: mode.do ?? options.do,
      enter,
      exit,
    };
  });
  return { modes, tasks };
}

/** Checks a mode's shape, and returns its intention if it is a task. */
function intentionOf(
  name: string,
  mode: AnyMode,
  scope: VariableScope,
  place: string,
): ScopeEntry | undefined {
  if (name === 'next') fail(`${place}: "next" stands for the strongest task. Rename the mode.`);
  if (typeof mode !== 'object' || mode === null)
    fail(`${place} must be { flow, to, do }, not ${show(mode)}.`);
  const later = undefined;
  checkOptions(mode, place, {
    ...STATE_OPTIONS,
    flow: later,
    intention: later,
    done: later,
    boredom: later,
  });
  const { intention, done, boredom } = mode;
  if (intention === undefined && (done ?? boredom) === undefined) return undefined;
  if (intention === undefined)
    fail(`${place}: done and boredom are for tasks. Give it an intention.`);
  const known = scope.all('activation');
  const remedy = (): string =>
    suggest(
      String(intention),
      known.map((entry) => entry.name),
    );
  return (
    known.find((entry) => entry.name === intention) ??
    fail(`${place}: its intention ${show(intention)} is not an activation. ${remedy()}`)
  );
}

function exitsOf(
  transitions: AnyMode['to'],
  targets: readonly string[],
  indexOf: (target: string) => number,
  scope: VariableScope,
  from: string,
): Exit[] {
  return Object.entries(transitions ?? {}).flatMap(([target, ways]) => {
    if (!targets.includes(target))
      fail(`${from} has no mode "${target}" to go to. ${suggest(target, targets)}`);
    return [ways].flat().map((way) => {
      const place = `${from}, to "${target}"`;
      const full = (isRecord(way) ? way : { when: way }) as {
        when: AnyFormula;
        reset?: AnyEquations;
      };
      checkOptions(full, place, { when: undefined, reset: undefined });
      const { when, reset } = full;
      // A machine reads a number here as a chance. It is refused, so that nobody expects the same.
      if (typeof when === 'number')
        fail(`${place}: a guard is a condition, not a number. For a chance, draw it in an input.`);
      return {
        to: indexOf(target),
        holds: evaluator(when, scope, `${place}: the guard`),
        reset: reset === undefined ? reset : jump(reset, scope, `${place}: the reset`),
        why: typeof when === 'object' ? when.text.trim() : 'its guard holds',
      };
    });
  });
}

/** Works out every right-hand side before it changes any variable. */
function jump(reset: AnyEquations, scope: VariableScope, place: string): Routine {
  const values = new Map<ScopeEntry, number>();
  const evaluate = inTurn(equationsInto(registerIn(values, scope), reset, scope, place, 'reset'));
  return (frame) => {
    evaluate(frame);
    const r = frame.registers;
    for (const [{ name, slot, min, max }, from] of values) {
      if (!Number.isFinite(r[from]))
        fail(`${place} makes "${name}" ${r[from]}. It must be finite.`);
      r[slot] = clamp(r[from], min, max);
    }
  };
}

const registerIn =
  (registers: Map<ScopeEntry, number>, scope: VariableScope) =>
  (entry: ScopeEntry): number => {
    if (!registers.has(entry)) registers.set(entry, scope.allocate());
    return registers.get(entry) as number;
  };

/** Compiles what the modes share, and returns the function that compiles one mode's flow. */
function integrators(
  options: AnyOptions,
  scope: VariableScope,
): (mode: AnyMode, place: string) => FlowIntegrator {
  const { what, time } = scope;
  const { method = 'rk4', multiplier } = options;

  const sharedRates = new Map<ScopeEntry, number>();
  const shared = equationsInto(
    registerIn(sharedRates, scope),
    options.flow,
    scope,
    `${what}: the flow`,
    'flow',
  );
  const factor = scope.allocate();
  const findFactor =
    multiplier === undefined
      ? undefined
      : formulaInto(factor, multiplier, scope, `${what}: the multiplier`);

  return ({ flow, intention, boredom }, place) => {
    const rates = new Map(sharedRates);
    const rateOf = registerIn(rates, scope);
    const routines = [
      ...shared,
      ...equationsInto(rateOf, flow, scope, `${place}: the flow`, 'flow'),
    ];
    if (boredom !== undefined) {
      const entry = scope.entries.get(intention as string) as ScopeEntry;
      const base = rates.get(entry) ?? scope.allocate(0);
      const [rate, strength] = [scope.allocate(), scope.allocate()];
      rates.set(entry, rate);
      routines.push(
        formulaInto(strength, boredom, scope, `${place}: boredom`),
        ({ registers: r }) => {
          r[rate] = r[base] - r[strength] * r[time + 1];
        },
      );
    }
    if (findFactor) {
      const cognitive = [...rates].flatMap(([{ role }, rate]) =>
        role === 'activation' ? rate : [],
      );
      routines.push(findFactor, ({ registers: r }) => {
        for (let i = 0; i < cognitive.length; i++) r[cognitive[i]] *= r[factor];
      });
    }
    return new FlowIntegrator(inTurn(routines), rates, time, method === 'rk4', place);
  };
}
