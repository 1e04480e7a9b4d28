import type { Recall } from '../../streams/operators/decider-state.js';
import { fail, inRange, show, suggest } from '../../base/errors.js';
import { memory, numbers, type Memory, type Numbers } from '../../world/memory.js';
import type { Vector } from '../../base/vec.js';
import { finite } from '../../base/finite.js';
import { forgetOffsets } from '../../world/internal.js';
import { MODE, type ScopeEntry, type VariableScope } from './scope.js';

import { readField, variablesOf, type Self, type Variables } from './variables.js';

type Input = (self: Self, input: unknown) => number | boolean;

/** One set of registers, which agents take turns to load their state into. */
export class RegisterFrame {
  readonly registers: Float64Array;
  /** The registers by name, for typed functions. */
  readonly variables: Variables<string>;
  self!: Self;
  input: unknown;
  readonly #block: Numbers;
  /** An agent's coefficients, or null while they are the declared ones. */
  readonly #tuned: Memory<readonly number[] | null>;
  readonly #declared: readonly number[];
  #loaded: readonly number[];
  readonly #inputs: { name: string; slot: number; read: Input }[];
  readonly #numbers: ScopeEntry[];
  readonly #vectors: { field: string; x: number; y: number; z: number; written: boolean }[];
  /** Whether the equations move the agent. */
  readonly #moves: boolean;
  readonly #spare: Float64Array;

  /** Every equation must have been compiled in `scope` by now. */
  constructor(
    name: string,
    private readonly scope: VariableScope,
    inputs: Readonly<Record<string, Input>> = {},
  ) {
    const fields = scope.all('field').filter(({ slot }) => slot >= 0);
    this.#numbers = fields.filter(({ axis }) => !axis);
    const vectors = new Set(fields.flatMap(({ field, axis }) => (axis ? (field as string) : [])));
    this.#vectors = [...vectors].map((field) => {
      const [x, y, z] = ['x', 'y', 'z'].map((axis) => scope.slotOf(`${field}.${axis}`) ?? -1);
      return { field, x, y, z, written: fields.some((f) => f.field === field && f.written) };
    });
    this.#moves = fields.some(({ field, written }) => field === 'position' && written);
    this.#inputs = scope.all('input').map(({ name, slot }) => ({ name, slot, read: inputs[name] }));
    this.registers = Float64Array.from(scope.initial);
    this.#spare = new Float64Array(scope.kept);
    this.#block = numbers(name, scope.initial.slice(0, scope.kept));
    this.#tuned = memory<readonly number[] | null>(`${name}:coefficients`, null);
    this.#loaded = this.#declared = scope.all('coefficient').map(({ slot }) => scope.initial[slot]);
    this.variables = variablesOf(this, scope);
  }

  load(self: Self, input: unknown): void {
    const r = this.registers;
    this.self = self;
    this.input = input;
    this.#block.load(self, r);
    if (this.#declared.length > 0) {
      const tuned = this.#tuned.get(self) ?? this.#declared;
      if (tuned !== this.#loaded) r.set((this.#loaded = tuned), this.scope.kept);
    }
    for (const { name, slot } of this.#numbers) r[slot] = self[name] as number;
    for (const { field, x, y, z } of this.#vectors) {
      const vector = self[field] as Vector;
      r[x] = vector.x;
      r[y] = vector.y;
      if (z >= 0) r[z] = vector.z as number;
    }
    for (const { name, slot, read } of this.#inputs) {
      const value = read(self, input);
      if (typeof value === 'boolean') r[slot] = value ? 1 : 0;
      else if (typeof value === 'number' && value === value) r[slot] = value;
      else fail(`${this.scope.what}: input "${name}" must be a number, not ${show(value)}.`);
    }
  }

  save(): void {
    const { registers: r, self } = this;
    this.#block.save(self, r);
    for (const { name, slot, written } of this.#numbers) if (written) self[name] = r[slot];
    for (const { field, x, y, z, written } of this.#vectors)
      if (written) self[field] = z < 0 ? { x: r[x], y: r[y] } : { x: r[x], y: r[y], z: r[z] };
    if (this.#moves) forgetOffsets(self);
  }

  /** The agent's block of memory, good until the next call. The registers are left alone. */
  peek(agent: Self): Float64Array {
    this.#block.load(agent, this.#spare);
    return this.#spare;
  }

  /** Writes one number of the agent's block of memory. The registers are left alone. */
  poke(agent: Self, slot: number, value: number): void {
    this.peek(agent)[slot] = value;
    this.#block.save(agent, this.#spare);
  }

  /** The index of an agent's mode, or −1, and its variables, activations and coefficients. */
  state(recall: Recall): { mode: number; values: Record<string, number> } {
    const { scope } = this;
    const tuned = this.#declared.length > 0 ? recall(this.#tuned) : null;
    const kept = [...recall(this.#block), ...(tuned ?? this.#declared)];
    const entries = (['variable', 'activation', 'coefficient'] as const).flatMap((role) =>
      scope.all(role),
    );
    return {
      mode: kept[MODE],
      values: Object.fromEntries(entries.map(({ name, slot }) => [name, kept[slot]])),
    };
  }

  /** What `name` stands for, if it is something that an agent keeps. */
  stored(name: string): ScopeEntry {
    const { entries, what } = this.scope;
    const isKept = ({ role }: ScopeEntry): boolean => role !== 'input' && role !== 'time';
    const entry = entries.get(name);
    if (entry && isKept(entry)) return entry;
    const known = [...entries].flatMap(([other, each]) => (isKept(each) ? other : []));
    return fail(`${what} keeps no value ${show(name)}. ${suggest(String(name), known)}`);
  }

  get(agent: Self, name: string): number {
    const entry = this.stored(name);
    if (entry.role === 'field') return readField(agent, entry);
    if (entry.role !== 'coefficient') return this.peek(agent)[entry.slot];
    return (this.#tuned.get(agent) ?? this.#declared)[entry.slot - this.scope.kept];
  }

  set(agent: Self, name: string, value: number): void {
    const { role, slot, field, axis, min, max } = this.stored(name);
    const what = `${this.scope.what}: "${name}"`;
    inRange(finite(value, what), what, min, max);
    if (field && axis) {
      const { x, y, z } = agent[field] as Vector;
      agent[field] = { x, y, z, [axis]: value };
    } else if (field) agent[field] = value;
    else if (role !== 'coefficient') this.poke(agent, slot, value);
    else {
      const tuned = [...(this.#tuned.get(agent) ?? this.#declared)];
      tuned[slot - this.scope.kept] = value;
      this.#tuned.set(agent, tuned);
    }
  }

  /** The values in the registers of every name with this role. */
  record(...roles: ScopeEntry['role'][]): Record<string, number> {
    const entries = roles.flatMap((role) => this.scope.all(role)).filter(({ slot }) => slot >= 0);
    return Object.fromEntries(entries.map(({ name, slot }) => [name, this.registers[slot]]));
  }
}
