import { fail, show } from '../../base/errors.js';
import { same, type FactType } from './fact-type.js';

export class Fact {
  alive = true;

  constructor(
    readonly relation: FactRelation,
    public value: unknown,
    /** When it was asserted in this cycle. The facts that the cycle began with are below zero. */
    public born: number,
  ) {}
}

/** The name of a slot, or nothing for the whole value. */
export type FactSlot = string | undefined;

/** Up to this many facts, a scan is cheaper than an index. */
export const SCAN_UP_TO = 8;
const NONE: readonly Fact[] = [];

/** The facts of one type in the cycle now running. Every list of them is oldest first. */
export class FactRelation {
  readonly facts: Fact[] = [];
  /** Whether a rule has asserted or retracted any. */
  changed = false;
  /** The parts that tell one fact from another. */
  readonly slots: readonly FactSlot[];
  /** No fact lies outside this range. It is empty with no facts, and endless for non-numbers. */
  least = Infinity;
  greatest = -Infinity;
  readonly #numeric: boolean;
  #holdsOneReading = false;
  #indexes: Map<FactSlot, Map<unknown, Fact[]>> | undefined;

  constructor(readonly type: FactType) {
    this.slots = type.slots ? Object.keys(type.slots) : [undefined];
    this.#numeric = type.value?.type === 'number';
  }

  /** Begins a cycle with a list of facts, one fact or none. A list's first counts as the newest. */
  load(reading: unknown): void {
    const { facts } = this;
    this.changed = false;
    // Fast path: the usual reading is one number, which overwrites the last agent's fact in place.
    if (
      typeof reading === 'number' &&
      this.#numeric &&
      this.#holdsOneReading &&
      reading === reading
    )
      facts[0].value = this.least = this.greatest = reading;
    else this.#replace(reading);
  }

  /** The values of the facts, the newest first. */
  values(): unknown[] {
    return this.facts.map(({ value }) => value).reverse();
  }

  /** The part of a fact's value that is in `slot`. */
  read(value: unknown, slot: FactSlot): unknown {
    if (slot === undefined) return value;
    const part = (value as Record<string, unknown>)[slot];
    if (part === undefined && !(slot in (value as object))) this.#refuseGap(slot);
    return part;
  }

  /** A list that includes every fact with `part` in `slot`. */
  having(slot: FactSlot, part: unknown): readonly Fact[] {
    let index = (this.#indexes ??= new Map<FactSlot, Map<unknown, Fact[]>>()).get(slot);
    if (!index) {
      this.#indexes.set(slot, (index = new Map<unknown, Fact[]>()));
      for (const fact of this.facts) this.#file(fact, slot, index);
    }
    return index.get(keyOf(part)) ?? NONE;
  }

  /** Whether two values are equal in every declared slot. */
  equal(a: unknown, b: unknown): boolean {
    for (const slot of this.slots) if (!same(this.read(a, slot), this.read(b, slot))) return false;
    return true;
  }

  has(value: unknown): boolean {
    let candidates: readonly Fact[] = this.facts;
    for (const slot of this.slots) {
      if (candidates.length <= SCAN_UP_TO) break;
      const fewer = this.having(slot, this.read(value, slot));
      if (fewer.length < candidates.length) candidates = fewer;
    }
    for (const fact of candidates) if (this.equal(fact.value, value)) return true;
    return false;
  }

  add(fact: Fact): void {
    this.changed = true;
    this.#holdsOneReading = false;
    this.facts.push(fact);
    this.#widen(fact.value);
    this.#indexes?.forEach((index, slot) => this.#file(fact, slot, index));
  }

  remove(fact: Fact): void {
    this.changed = true;
    this.#holdsOneReading = false;
    fact.alive = false;
    drop(this.facts, fact);
    this.#indexes?.forEach((index, slot) =>
      drop(index.get(keyOf(this.read(fact.value, slot))) as Fact[], fact),
    );
  }

  #replace(reading: unknown): void {
    const { facts } = this;
    this.#indexes = undefined;
    this.least = Infinity;
    this.greatest = -Infinity;
    let count = 0;
    if (Array.isArray(reading))
      for (; count < reading.length; count++)
        this.#put(count, reading[reading.length - 1 - count], count - reading.length);
    else if (reading !== undefined && reading !== null && reading !== false)
      this.#put(count++, reading, -1);
    while (facts.length > count) facts.pop();
    this.#holdsOneReading = count === 1;
  }

  #put(at: number, value: unknown, born: number): void {
    if (!fits(this.type, value)) this.#refuseValue(value);
    if (at === this.facts.length) this.facts.push(new Fact(this, value, born));
    const fact = this.facts[at];
    fact.value = value;
    fact.born = born;
    this.#widen(value);
  }

  #widen(value: unknown): void {
    this.least = this.#numeric ? Math.min(this.least, value as number) : -Infinity;
    this.greatest = this.#numeric ? Math.max(this.greatest, value as number) : Infinity;
  }

  #file(fact: Fact, slot: FactSlot, index: Map<unknown, Fact[]>): void {
    const key = keyOf(this.read(fact.value, slot));
    const bucket = index.get(key);
    if (bucket) bucket.push(fact);
    else index.set(key, [fact]);
  }

  #refuseGap(slot: string): never {
    return fail(
      `A "${this.type.name}" fact has no "${slot}". Give it one, or change its declaration.`,
    );
  }

  #refuseValue(given: unknown): never {
    const { name, slots, value } = this.type;
    const wanted = value
      ? (value.choices?.map(show).join(' or ') ?? `like its example, ${show(value.default)}`)
      : slots
        ? `a record with ${Object.keys(slots).join(', ')}`
        : 'true or false';
    return fail(`A "${name}" fact must be ${wanted}, not ${show(given)}.`);
  }
}

/** The position of the newest fact that was born by `time`, or −1, by binary search. */
export function newestBy(facts: readonly Fact[], time: number): number {
  let high = facts.length - 1;
  if (high < 0 || facts[high].born <= time) return high;
  let low = -1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (facts[middle].born <= time) low = middle;
    else high = middle;
  }
  return low;
}

function fits({ slots, value: spec }: FactType, value: unknown): boolean {
  if (!spec) return slots ? typeof value === 'object' && value !== null : value === true;
  if (spec.type === 'number') return typeof value === 'number' && value === value;
  return spec.choices?.includes(value as string) ?? typeof value === typeof spec.default;
}

function drop(facts: Fact[], fact: Fact): void {
  if (facts[facts.length - 1] === fact) facts.pop();
  else facts.splice(newestBy(facts, fact.born), 1);
}

/** Equal values have one key. Unequal objects may share one, and the match tells them apart. */
function keyOf(part: unknown): unknown {
  if (typeof part !== 'object' || part === null) return part;
  const { id, x, y } = part as Record<string, unknown>;
  return typeof x === 'number' && typeof y === 'number' ? x + Math.PI * y : keyOf(id);
}
