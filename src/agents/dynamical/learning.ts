/** Training a coefficient toward a goal, by stochastic approximation (Robbins and Monro). */
import { checkOptions } from '../../base/options.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import { fail, positive, show, suggest } from '../../base/errors.js';
import { clamp, exp, log } from '../../base/math.js';
import { memory, type Memory } from '../../world/memory.js';
import { isRecord } from '../../base/plain.js';
import type { RegisterFrame } from './frame.js';
import type { Goal } from './goal.js';
import { evaluator } from './routines.js';
import { TICKS, type VariableScope } from './scope.js';
import type { AnyOptions } from './types.js';
import type { Self } from './variables.js';

/** A goal, with an agent's progress toward it. */
interface Training {
  readonly goal: Goal;
  /** A step is a share of the coefficient. Near 0 it is a share of this instead, so that the sign can change. */
  readonly scale: number;
  /** The sign of the last miss, and how often it has changed. */
  readonly side: number;
  readonly reversals: number;
}

interface CompiledMeasure {
  readonly name: string;
  readonly leaving: string | undefined;
  readonly every: number | undefined;
  readonly read: (frame: RegisterFrame) => number;
}

/** One wild reading counts for no more than a miss of this many times the target. */
const MAX_MISS = 3;

/** Reads the measures of one dynamics, and adjusts the coefficients of agents that have goals. */
export class Learner {
  readonly #measures: CompiledMeasure[];
  readonly #timed: CompiledMeasure[];
  readonly #trainings: Memory<readonly Training[]>;

  constructor(
    name: string,
    private readonly scope: VariableScope,
    measures: AnyOptions['measures'] = {},
    modes: readonly string[],
  ) {
    this.#trainings = memory<readonly Training[]>(`${name}:goals`, []);
    this.#measures = Object.entries(measures).map(([name, measure]) => {
      const place = `${scope.what}, measure "${name}"`;
      if (!isRecord(measure) || (measure.leaving === undefined) === (measure.every === undefined))
        fail(`${place} must be { value, leaving: mode } or { value, every: seconds }.`);
      checkOptions(measure, place, { value: undefined, leaving: undefined, every: positive });
      const { value, leaving, every } = measure;
      if (every === undefined && !modes.includes(leaving))
        fail(`${place}: there is no mode ${show(leaving)}. ${suggest(String(leaving), modes)}`);
      return { name, leaving, every, read: evaluator(value, scope, `${place}: the value`, true) };
    });
    this.#timed = this.#measures.filter(({ every }) => every !== undefined);
  }

  train(frame: RegisterFrame, agent: Self, goal: Goal): void {
    this.#check(frame, goal);
    const others = this.#trainings
      .get(agent)
      .filter(
        ({ goal: old }) => old.measure !== goal.measure || old.coefficient !== goal.coefficient,
      );
    const scale = Math.abs(frame.get(agent, goal.coefficient)) / 10 || 1;
    this.#trainings.set(agent, [...others, { goal, scale, side: 0, reversals: 0 }]);
  }

  stop(agent: Self): void {
    this.#trainings.set(agent, []);
  }

  onLeaving(frame: RegisterFrame, mode: string): void {
    for (const measure of this.#measures) if (measure.leaving === mode) this.#learn(frame, measure);
  }

  onTick(frame: RegisterFrame, step: number): void {
    for (let i = 0; i < this.#timed.length; i++) {
      const period = Math.max(1, Math.round((this.#timed[i].every as number) / step));
      if (frame.registers[TICKS] % period === 0 && this.#learn(frame, this.#timed[i]))
        frame.load(frame.self, frame.input);
    }
  }

  /** Returns whether the agent has a goal about this measure. */
  #learn(frame: RegisterFrame, { name, read }: CompiledMeasure): boolean {
    const trainings = this.#trainings.get(frame.self);
    if (!trainings.some(({ goal }) => goal.measure === name)) return false;
    const value = read(frame);
    const next = trainings.map((each) =>
      each.goal.measure === name ? adjust(frame, each, value) : each,
    );
    this.#trainings.set(frame.self, next);
    return true;
  }

  #check(frame: RegisterFrame, goal: Goal): void {
    const what = `${this.scope.what}: a goal`;
    if (!isRecord(goal))
      fail(`${what} is { measure, target, coefficient, effect }, not ${show(goal)}.`);
    const below = undefined;
    checkOptions(goal as Goal, what, {
      measure: below,
      target: below,
      coefficient: below,
      effect: below,
      rate: positive,
    });
    const { measure, target, coefficient, effect } = goal;
    const measures = this.#measures.map(({ name }) => name);
    if (!measures.includes(measure))
      fail(`${what} cannot measure ${show(measure)}. ${suggest(String(measure), measures)}`);
    const ends = (Array.isArray(target) ? target : [target, target]) as number[];
    if (ends.length !== 2 || !ends.every(Number.isFinite) || ends[0] > ends[1])
      fail(`${what}'s target must be a number, or [least, most], such as [25, 45].`);
    const { role, fixed } = frame.stored(coefficient);
    if (role === 'field' && fixed)
      fail(`${what} cannot adjust "${coefficient}": it moves in steps.`);
    if (effect !== 'raises' && effect !== 'lowers')
      fail(
        `${what}'s effect must say whether more ${coefficient} "raises" or "lowers" ${measure}.`,
      );
  }
}

/** Takes one step. By Kesten's rule, steps shrink as the misses change sign, but only to a tenth, so that it can still follow a change. */
function adjust(frame: RegisterFrame, training: Training, value: number): Training {
  const { measure, target, coefficient, effect, rate = 0.3 } = training.goal;
  const [least, most] = typeof target === 'number' ? [target, target] : target;
  const size = Math.max(Math.abs(least), Math.abs(most)) || 1;
  const miss = clamp((clamp(value, least, most) - value) / size, -MAX_MISS, MAX_MISS);
  if (miss === 0) return training;
  const side = Math.sign(miss);
  const reversals = training.reversals + (side === -training.side ? 1 : 0);
  const gain = rate * Math.max(0.1, 4 / (4 + reversals));
  const { min, max } = frame.stored(coefficient);
  const from = frame.get(frame.self, coefficient);
  const change = gain * (effect === 'raises' ? miss : -miss);
  const to = clamp(training.scale * sinh(asinh(from / training.scale) + change), min, max);
  frame.set(frame.self, coefficient, to);
  if (inspected())
    explain({
      by: 'learning',
      summary: `${measure} was ${value.toPrecision(3)}: ${coefficient} ${from.toPrecision(3)} → ${to.toPrecision(3)}`,
      detail: { measure, value, coefficient, from, to },
    });
  return { ...training, side, reversals };
}

const asinh = (x: number): number => Math.sign(x) * log(Math.abs(x) + Math.sqrt(x * x + 1));
/** Capped, so that a goal out of reach leaves a huge coefficient, and not an infinite one. */
const sinh = (x: number): number =>
  (Math.sign(x) * (exp(Math.min(Math.abs(x), 30)) - exp(-Math.abs(x)))) / 2;
