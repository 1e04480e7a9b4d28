/** The names that a dynamics knows, and the register that holds each while an agent takes its turn. */
import { fail, inRange, show, suggest } from '../../base/errors.js';
import { specOf, type FieldSpec } from '../../world/fields.js';
import type { Kind } from '../../world/kind.js';

/** No activation goes beyond this, either way. */
export const LIMIT = 10;

/** The registers that every agent keeps: its mode, and the ticks spent in it and in all. */
export const [MODE, TICKS_IN_MODE, TICKS] = [0, 1, 2];

export type NameRole = 'variable' | 'activation' | 'coefficient' | 'input' | 'time' | 'field';

/** One name that equations may use. */
export interface ScopeEntry {
  readonly name: string;
  readonly role: NameRole;
  readonly min: number;
  readonly max: number;
  /** Where it lives in the agent, if it is a field. */
  readonly field?: string;
  readonly axis?: 'x' | 'y' | 'z';
  /** Why it cannot be changed by an equation. */
  readonly fixed?: string;
  /** Its register. A field has −1, and so is never loaded, until an equation names it. */
  slot: number;
  written: boolean;
}

const FIXED: Partial<Record<NameRole, string>> = {
  coefficient: 'a coefficient. Declare it under variables',
  input: 'an input. Declare it under variables',
  time: 'built in. Choose another name',
};

export class VariableScope {
  /** The starting value of each register. */
  readonly initial: number[] = [-1, 0, 0];
  readonly entries = new Map<string, ScopeEntry>();
  /** The registers below this are the agent's block of memory. */
  readonly kept: number;
  /** The register of `t`. That of `elapsed` is the next. */
  readonly time: number;

  constructor(
    readonly what: string,
    kind: Kind<unknown>,
    options: { [Part in 'variables' | 'activations' | 'coefficients' | 'inputs']?: object },
  ) {
    for (const [field, spec] of Object.entries(kind.fields)) this.#addField(field, spec);
    this.#declare('variable', options.variables);
    this.#declare('activation', options.activations);
    this.kept = this.initial.length;
    this.#declare('coefficient', options.coefficients);
    this.#declare('input', options.inputs);
    this.time = this.initial.length;
    for (const name of ['t', 'elapsed']) this.#add(name, 'time', { type: 'number', default: 0 });
    for (const axis of ['x', 'y', 'z']) {
      const entry = this.entries.get(`position.${axis}`);
      if (entry && !this.entries.has(axis)) this.entries.set(axis, entry);
    }
  }

  /** A new register. */
  allocate(value = 0): number {
    return this.initial.push(value) - 1;
  }

  /** The register to read `name` from, if there is such a name. */
  slotOf(name: string): number | undefined {
    const entry = this.entries.get(name);
    if (entry && entry.slot < 0) entry.slot = this.allocate();
    return entry?.slot;
  }

  /** What an equation for `name` changes. `refuse` is called if there can be no such equation. */
  target(name: string, refuse: (problem: string) => never): ScopeEntry {
    const entry = this.entries.get(name);
    if (!entry) {
      const open = [...this.entries].flatMap(([known, { fixed }]) => (fixed ? [] : known));
      refuse(`There is no variable "${name}". ${suggest(name, open)}`);
    }
    if (entry.fixed) refuse(`"${name}" is ${entry.fixed}.`);
    this.slotOf(name);
    entry.written = true;
    return entry;
  }

  all(role: NameRole): ScopeEntry[] {
    return [...new Set(this.entries.values())].filter((entry) => entry.role === role);
  }

  #declare(role: NameRole, declared: object = {}): void {
    for (const [name, value] of Object.entries(declared)) {
      const what = `${this.what}: ${role} "${name}"`;
      if (role === 'input' && typeof value !== 'function')
        fail(`${what} must be a function of (self, input), not ${show(value)}.`);
      const spec = specOf(role === 'input' ? 0 : value, what);
      if (spec.type !== 'number' || spec.integer || !Number.isFinite(spec.default))
        fail(`${what} must be a finite number, or number(start, { min, max }).`);
      if (role === 'activation') inRange(value as number, what, -LIMIT, LIMIT);
      this.#add(name, role, role === 'activation' ? { ...spec, min: -LIMIT, max: LIMIT } : spec);
    }
  }

  #add(
    name: string,
    role: NameRole,
    { min = -Infinity, max = Infinity, ...spec }: FieldSpec,
  ): void {
    const slot = this.allocate(spec.default as number);
    const other = this.entries.get(name);
    // A kind may well have a field `t`, which then hides the time.
    if (role === 'time' && other?.role === 'field') return;
    if (other) fail(`${this.what}: "${name}" is both ${other.role} and ${role}. Rename one.`);
    this.entries.set(name, { name, role, min, max, slot, written: false, fixed: FIXED[role] });
  }

  #addField(field: string, { type, integer, min = -Infinity, max = Infinity }: FieldSpec): void {
    const fixed =
      type === 'boolean' || integer
        ? 'a field that cannot take every number. Set it in enter or exit'
        : undefined;
    const add = (name: string, axis?: ScopeEntry['axis']): unknown =>
      this.entries.set(name, {
        name,
        role: 'field',
        min,
        max,
        slot: -1,
        written: false,
        fixed,
        field,
        axis,
      });
    if (type === 'number' || type === 'boolean') add(field);
    else if (type === 'vec2' || type === 'vec3')
      for (const axis of ['x', 'y', 'z'] as const)
        if (axis !== 'z' || type === 'vec3') add(`${field}.${axis}`, axis);
  }
}
