import { inspected } from '../../streams/chain/inspection.js';
import { fail } from '../../base/errors.js';
import { restart, type Decider } from '../../streams/operators/decider.js';
import { strongest, type Task } from './cognition.js';
import type { RegisterFrame } from './frame.js';
import type { Learner } from './learning.js';
import { NEXT, type CompiledMode, type Exit } from './modes.js';
import { MODE, TICKS, TICKS_IN_MODE, type VariableScope } from './scope.js';
import type { Self } from './variables.js';

/** The most switches in one integration step. More are taken for Zeno behaviour, which never ends. */
const MAX_SWITCHES = 1000;
/** A switch is placed within 2⁻⁴⁰ of a step. */
const HALVINGS = 40;

/** One change of mode. */
export interface Switch {
  readonly from: string;
  readonly to: string;
  readonly why: string;
  /** The moment at which the guard came to hold, in seconds. */
  readonly time: number;
}

/** Takes an agent through one tick: flow until a guard holds, switch, and flow on. */
export class Automaton {
  /** The switches of the last turn, if it was inspected. */
  switches: Switch[] = [];
  /** The tick's start in ticks, how much of it has passed, and its length in seconds. */
  #start = 0;
  #passed = 0;
  #seconds = 0;

  constructor(
    private readonly frame: RegisterFrame,
    private readonly scope: VariableScope,
    private readonly modes: readonly CompiledMode[],
    private readonly tasks: readonly Task[],
    private readonly learner: Learner,
    private readonly substeps: number,
  ) {}

  /** Returns the mode that the tick ends in. The frame then holds the agent's state. */
  turn(self: Self, input: unknown): CompiledMode {
    const { frame, modes, tasks, substeps } = this;
    const r = frame.registers;
    const { tick, step } = self.world;
    this.#start = tick - 1;
    this.#passed = 0;
    this.#seconds = step;
    if (inspected()) this.switches = [];
    frame.load(self, input);
    if (r[MODE] < 0) this.#enter(tasks[0]?.mode === 0 ? NEXT : 0);
    this.#setClock();
    for (let i = 1; i <= substeps; i++) this.#flowUntil(i / substeps, i === 1);
    r[TICKS]++;
    frame.save();
    this.learner.onTick(frame, step);
    return modes[r[MODE]];
  }

  /** Leaves the agent's mode, so that its next turn starts in the first again. */
  leave(self: Self, input: unknown): void {
    const { frame } = this;
    frame.load(self, input);
    if (frame.registers[MODE] < 0) return;
    this.#start = self.world.tick - 1;
    this.#passed = 0;
    this.#seconds = self.world.step;
    this.#setClock();
    this.#leave(this.modes[frame.registers[MODE]]);
    frame.poke(self, MODE, -1);
  }

  /** `end` is a share of the tick. `fresh` says that the guards have not seen this state yet. */
  #flowUntil(end: number, fresh: boolean): void {
    const { frame, modes } = this;
    const r = frame.registers;
    for (let switches = 0; ; switches++) {
      const mode = modes[r[MODE]];
      let exit = fresh || switches > 0 ? firstOpen(mode, frame) : undefined;
      if (!exit) {
        const span = end - this.#passed;
        if (span <= 0) return;
        mode.integrator.step(frame, span * this.#seconds);
        exit = firstOpen(mode, frame);
        const taken = exit ? this.#locate(mode, span) : span;
        r[TICKS_IN_MODE] += taken;
        this.#passed = taken === span ? end : this.#passed + taken;
        if (!exit) return this.#setClock();
        exit = firstOpen(mode, frame) ?? exit;
      }
      this.#take(mode, exit);
      if (switches === MAX_SWITCHES) this.#refuseZeno(mode, exit);
    }
  }

  /** Finds by bisection how far into the last step a guard came to hold, and goes there. */
  #locate(mode: CompiledMode, span: number): number {
    const { frame } = this;
    const retry = (length: number): void => {
      mode.integrator.undo(frame);
      mode.integrator.step(frame, length * this.#seconds);
    };
    let [early, late] = [0, span];
    for (let i = 0; i < HALVINGS; i++) {
      const middle = (early + late) / 2;
      retry(middle);
      if (firstOpen(mode, frame)) late = middle;
      else early = middle;
    }
    retry(late);
    return late;
  }

  #take(from: CompiledMode, { to, reset, why }: Exit): void {
    const { frame } = this;
    this.#leave(from);
    reset?.(frame);
    const { name } = this.#enter(to);
    if (inspected())
      this.switches.push({
        from: from.name,
        to: name,
        why,
        time: frame.registers[this.scope.time],
      });
  }

  /** Hooks and learning work on the stored agent, so it is saved before them and loaded after. */
  #leave(mode: CompiledMode): void {
    const { frame } = this;
    const { self, input } = frame;
    frame.save();
    this.learner.onLeaving(frame, mode.name);
    restart(mode.do as Decider<Record<string, unknown>, unknown, unknown>, self, input);
    mode.exit?.(self, input, frame.variables);
    frame.load(self, input);
  }

  #enter(to: number): CompiledMode {
    const { frame } = this;
    const { registers: r, self, input } = frame;
    r[MODE] = to === NEXT ? strongest(this.tasks, r).mode : to;
    r[TICKS_IN_MODE] = 0;
    this.#setClock();
    const mode = this.modes[r[MODE]];
    frame.save();
    mode.enter?.(self, input, frame.variables);
    frame.load(self, input);
    return mode;
  }

  /** Time is ticks × step, since a running sum would drift. */
  #setClock(): void {
    const r = this.frame.registers;
    r[this.scope.time] = (this.#start + this.#passed) * this.#seconds;
    r[this.scope.time + 1] = r[TICKS_IN_MODE] * this.#seconds;
  }

  #refuseZeno(from: CompiledMode, { why }: Exit): never {
    const to = this.modes[this.frame.registers[MODE]];
    return fail(
      `${this.scope.what} switches without end: over ${MAX_SWITCHES} times in one step, last from ` +
        `"${from.name}" to "${to.name}" (${why}). Leave a gap between opposite guards, make the ` +
        'reset undo its guard, or add a mode in which it comes to rest.',
    );
  }
}

function firstOpen({ exits }: CompiledMode, frame: RegisterFrame): Exit | undefined {
  for (let i = 0; i < exits.length; i++) if (exits[i].holds(frame) !== 0) return exits[i];
  return undefined;
}
