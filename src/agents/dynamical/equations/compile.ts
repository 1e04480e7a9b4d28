/** Gives each name in checked expressions its register, and writes the tape that works them out. */
import { suggest } from '../../../base/errors.js';
import type { Destination, Routine, Use } from '../formula.js';
import type { VariableScope } from '../scope.js';
import { CONSTANTS, FUNCTIONS, OPERATORS, type Builtin } from './builtins.js';

import type { Expression, Statement } from './read.js';
import type { TextSpan } from './text-span.js';
import { AT_MOST, BELOW, CALL, CHOOSE, DIVIDE, routineOf, SUM } from './tape.js';
import { is, isArithmetic, isSquare, nodesOf, type Node } from './tree.js';

export function compileFormula(
  formula: Expression,
  scope: VariableScope,
  place: string,
  slot: number,
): Routine {
  const writer = new TapeWriter(scope, place, []);
  writer.write(formula, slot);
  return writer.routine();
}

export function compileEquations(
  statements: readonly Statement[],
  scope: VariableScope,
  place: string,
  use: Use,
  to: Destination,
): Routine {
  // A line that gives a value to a name of its own is a part, for the other lines to use.
  const isPart = ({ name, isRate }: Statement): boolean => !isRate && !scope.entries.has(name);
  const parts = statements.filter(isPart);
  for (const { name, head } of parts)
    if (Object.hasOwn(CONSTANTS, name))
      head.refuse(place, 0, `"${name}" is built in. Choose another name.`);
  const writer = new TapeWriter(scope, place, parts);
  for (const statement of statements.filter((each) => !isPart(each))) {
    const { name, isRate, head } = statement;
    const refuse = (problem: string): never => head.refuse(place, 0, problem);
    const entry = scope.target(name, refuse);
    if (isRate && use === 'reset') refuse(`A reset gives values, not rates. Write "${name} = …".`);
    if (!isRate && use === 'flow') refuse(`A flow gives rates, not values. Write "${name}' = …".`);
    writer.write(statement, to(entry));
  }
  // A part that nothing uses is most likely a misspelt variable.
  for (const { name, head } of parts)
    if (!writer.uses(name))
      scope.target(name, (problem) => head.refuse(place, 0, `No line uses "${name}". ${problem}`));
  return writer.routine();
}

/** A sign, and the registers of two factors. */
type SignedProduct = [number, number, number];

/** The tape's instruction for each operator that has one. `larger` swaps its operands. */
const INSTRUCTIONS: Record<string, number> = {
  divide: DIVIDE,
  choose: CHOOSE,
  smaller: BELOW,
  larger: BELOW,
  smallerEq: AT_MOST,
  largerEq: AT_MOST,
};
/** How long a chain of parts, each named in the next, may be. */
const MAX_PARTS_DEEP = 100;

/** Writes expressions to one tape, with common subexpressions eliminated. */
class TapeWriter {
  readonly #tape: number[] = [];
  readonly #functions: Builtin[] = [];
  /** The register of each constant and instruction so far, so that nothing is worked out twice. */
  readonly #known = new Map<string, number>();
  readonly #written = new Map<Node, number>();
  readonly #parts: Map<string, Statement>;
  readonly #partSlots = new Map<string, number>();

  constructor(
    private readonly scope: VariableScope,
    private readonly place: string,
    parts: readonly Statement[],
  ) {
    this.#parts = new Map(parts.map((part) => [part.name, part]));
  }

  write(expression: Expression, slot: number, trail: readonly string[] = []): void {
    this.#resolve(expression, trail);
    // Going from the leaves up keeps the stack shallow, however long a chain of products is.
    for (const node of nodesOf(expression.tree).reverse())
      if (!isArithmetic(node) && node.type !== 'constant') this.#value(node);
      else if (is(node, 'multiply') && is(node.args[0], 'multiply')) this.#value(node.args[0]);
    const terms = this.#terms(expression.tree);
    this.#tape.push(SUM, slot, terms.length, ...terms.flat());
  }

  uses(part: string): boolean {
    return this.#partSlots.has(part);
  }

  routine(): Routine {
    return routineOf(this.#tape, this.#functions);
  }

  /** Checks the names in an expression, and writes the parts that it uses. */
  #resolve({ tree, source }: Expression, trail: readonly string[]): void {
    for (const { type, name } of nodesOf(tree)) {
      if (type !== 'symbol' || this.#slotOf(name) !== undefined) continue;
      const part = this.#parts.get(name) ?? this.#refuseName(name, source);
      const refuse = (problem: string): never =>
        source.refuse(this.place, source.find(name), problem);
      if (trail.includes(name))
        refuse(`"${name}" depends on itself: ${[...trail, name].join(' → ')}.`);
      if (trail.length === MAX_PARTS_DEEP) refuse(`Parts may nest ${MAX_PARTS_DEEP} deep.`);
      const slot = this.scope.allocate();
      this.write(part, slot, [...trail, name]);
      this.#partSlots.set(name, slot);
    }
  }

  #refuseName(name: string, source: TextSpan): never {
    const known = [...this.scope.entries.keys(), ...this.#parts.keys(), ...Object.keys(CONSTANTS)];
    const remedy = Object.hasOwn(FUNCTIONS, name) ? `Write ${name}(…).` : suggest(name, known);
    return source.refuse(
      this.place,
      source.find(name),
      `There is no variable "${name}". ${remedy}`,
    );
  }

  #slotOf(name: string): number | undefined {
    const slot = this.scope.slotOf(name) ?? this.#partSlots.get(name);
    return slot ?? (Object.hasOwn(CONSTANTS, name) ? this.#constant(CONSTANTS[name]) : undefined);
  }

  /** The terms of a sum, from left to right, so that it rounds as written. */
  #terms(tree: Node): SignedProduct[] {
    const rest: [number, Node][] = [];
    let first = tree;
    for (; is(first, 'add') || is(first, 'subtract'); first = first.args[0])
      rest.push([first.name === 'add' ? 1 : -1, first.args[1]]);
    return [this.#term(1, first), ...rest.reverse().map(([sign, node]) => this.#term(sign, node))];
  }

  #term(sign: number, node: Node): SignedProduct {
    const squared = isSquare(node);
    if (!squared && !is(node, 'multiply')) {
      const [own, slot] = this.#signed(node);
      return [sign * own, slot, this.#constant(1)];
    }
    const [left, a] = this.#signed(node.args[0]);
    const [right, b] = squared ? [left, a] : this.#signed(node.args[1]);
    return [sign * left * right, a, b];
  }

  /** A node as a sign and a register. A term takes the sign at no cost. */
  #signed(node: Node): [number, number] {
    let sign = 1;
    for (; is(node, 'unaryMinus') || is(node, 'unaryPlus'); node = node.args[0])
      if (node.name === 'unaryMinus') sign = -sign;
    return [sign, this.#value(node)];
  }

  /** The register that will hold the value of `node`. */
  #value(node: Node): number {
    if (!this.#written.has(node)) this.#written.set(node, this.#writeValue(node));
    return this.#written.get(node) as number;
  }

  #writeValue(node: Node): number {
    const { type, name, args, value } = node;
    if (type === 'constant') return this.#constant(Number(value));
    if (type === 'symbol') return this.#slotOf(name) as number;
    if (type === 'group') return this.#value(args[0]);
    if (isArithmetic(node)) {
      const terms = this.#terms(node);
      return this.#emit(SUM, [terms.length, ...terms.flat()]);
    }
    const slots: number[] = [];
    for (const arg of args) slots.push(this.#value(arg));
    if (type === 'operator') return this.#operator(name, slots);
    if (type === 'chain')
      return (value as string[])
        .map((test, i) => this.#operator(test, slots.slice(i, i + 2)))
        .reduce((a, b) => this.#operator('and', [a, b]));
    const fn = FUNCTIONS[name];
    if (name === 'min' || name === 'max') return slots.reduce((a, b) => this.#call(fn, [a, b]));
    return this.#call(fn, slots);
  }

  #operator(name: string, slots: number[]): number {
    const fn = OPERATORS[name];
    if (fn) return this.#call(fn, slots);
    return this.#emit(
      INSTRUCTIONS[name],
      padded(name.startsWith('larger') ? slots.reverse() : slots),
    );
  }

  #call(fn: Builtin, slots: number[]): number {
    if (!this.#functions.includes(fn)) this.#functions.push(fn);
    return this.#emit(CALL + this.#functions.indexOf(fn), padded(slots));
  }

  #emit(op: number, operands: number[]): number {
    return this.#once(`${op}:${operands.join()}`, 0, (slot) =>
      this.#tape.push(op, slot, ...operands),
    );
  }

  #constant(value: number): number {
    return this.#once(String(value), value);
  }

  #once(key: string, initial: number, fill?: (slot: number) => unknown): number {
    let slot = this.#known.get(key);
    if (slot === undefined) {
      this.#known.set(key, (slot = this.scope.allocate(initial)));
      fill?.(slot);
    }
    return slot;
  }
}

/** Four operands. The first fills the gaps, which changes nothing even for `min` and `max`. */
const padded = (slots: number[]): number[] => [0, 1, 2, 3].map((i) => slots[i] ?? slots[0]);
