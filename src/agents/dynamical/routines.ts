/** Turns formulas and equations, typed or text, into routines over a frame's registers. */
import { fail, show } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import { waitOf } from '../fsa/after.js';
import {
  TextEquations,
  TextFormula,
  type AnyEquations,
  type AnyFormula,
  type Destination,
  type Routine,
  type Use,
} from './formula.js';
import type { RegisterFrame } from './frame.js';
import { TICKS_IN_MODE, type VariableScope } from './scope.js';

const IMPORT = "from 'pincer/equations'";

/**
 * The routine that puts the value of `formula` in `slot`. `place` says where it was written.
 * Only a formula that is worked out once for each use `mayDraw` random numbers.
 */
export function formulaInto(
  slot: number,
  formula: AnyFormula,
  scope: VariableScope,
  place: string,
  mayDraw = false,
): Routine {
  if (formula instanceof TextFormula) return formula.compile(scope, place, slot);
  if (typeof formula === 'number') return ({ registers }) => void (registers[slot] = formula);
  if (typeof formula === 'string') fail(`${place} is bare text. Wrap it in formula() ${IMPORT}.`);
  if (typeof formula !== 'function')
    fail(`${place} must be a number, a function or a formula(), not ${show(formula)}.`);
  const wait = waitOf(formula);
  if (wait !== undefined) return formulaInto(slot, (v) => v.elapsed >= wait, scope, place);
  const routine: Routine = (frame) => {
    const value = formula(frame.variables, frame.self, frame.input);
    if (typeof value === 'number') frame.registers[slot] = value;
    else if (typeof value === 'boolean') frame.registers[slot] = value ? 1 : 0;
    else fail(`${place} gave ${show(value)}. It must give a number, true or false.`);
  };
  return mayDraw || formula.length < 2 ? routine : refusingDraws(routine, place);
}

/** Makes a routine throw if it draws a random number. It checks only in a mode's first tick, which is cheap and finds the usual mistake. */
const refusingDraws =
  (routine: Routine, place: string): Routine =>
  (frame) => {
    if (frame.registers[TICKS_IN_MODE] >= 1) return routine(frame);
    const { random } = frame.self;
    const before = random.state().s2;
    routine(frame);
    if (random.state().s2 !== before)
      fail(
        `${place} draws a random number, and is worked out many times in a tick. Draw it in an input.`,
      );
  };

/** A function that works out `formula`. */
export function evaluator(
  formula: AnyFormula,
  scope: VariableScope,
  place: string,
  mayDraw = false,
): (frame: RegisterFrame) => number {
  const slot = scope.allocate();
  const routine = formulaInto(slot, formula, scope, place, mayDraw);
  return (frame) => {
    routine(frame);
    const value = frame.registers[slot];
    return value === value ? value : fail(`${place} gave NaN. Check the values that it reads.`);
  };
}

/** The routines that put each right-hand side where `to` says. */
export function equationsInto(
  to: Destination,
  equations: AnyEquations | undefined,
  scope: VariableScope,
  place: string,
  use: Use,
): Routine[] {
  if (equations === undefined) return [];
  if (equations instanceof TextEquations) return [equations.compile(scope, place, use, to)];
  if (typeof equations === 'string')
    fail(`${place} is bare text. Wrap it in equations() ${IMPORT}.`);
  if (!isRecord(equations))
    fail(`${place} must be equations(), or a formula for each variable, not ${show(equations)}.`);
  return Object.entries(equations).map(([name, formula]) => {
    const entry = scope.target(name, (problem) => fail(`${place}: ${problem}`));
    return formulaInto(
      to(entry),
      formula as AnyFormula,
      scope,
      `${place} of "${name}"`,
      use === 'reset',
    );
  });
}

/** One routine that runs them all, in order. */
export function inTurn(routines: readonly Routine[]): Routine {
  if (routines.length === 1) return routines[0];
  return (frame) => {
    for (let i = 0; i < routines.length; i++) routines[i](frame);
  };
}
