import { isDraftable, type Draft, type Objectish } from 'immer';
import { fail, inRange, show } from '../base/errors.js';
import { digest } from '../base/hash.js';
import { LastingDraft } from '../base/lasting-draft.js';
import { outOfLine } from '../base/out-of-line.js';
import { immutable, isObject } from '../base/plain.js';
import { declare } from './declarations.js';
import { check, isRestricted, specOf, type Field, type FieldSpec } from './fields.js';
import { checkName } from './kind.js';
import type { StateValue } from './storage/globals.js';
import { lostWrite } from './storage/shared-writes.js';
import type { Store } from './storage/store.js';
import { refuseEditedCopy } from './turn/stored-copies.js';
import { activeTurn, running, type Turn } from './turn/turn.js';

/**
 * A value that belongs to the whole world. Read it from a snapshot with `snapshot.get(score)`.
 *
 * @example
 * const score = state('score', { red: 0, blue: 0 });
 * act(() => score.update((draft) => { draft.red++; }));
 */
export function state<T>(name: string, initial: T | Field<T>): State<T> {
  checkName(name, 'A state');
  const spec = specOf(initial, `State "${name}"`);
  return declare('state', new State(name, spec), spec);
}

/** What `state()` makes. Its methods work during a tick. To read a snapshot, use `snapshot.get(state)`. */
export class State<T> {
  private held: StateValue | undefined;
  private epoch: object | undefined;
  private readonly ranged: boolean;

  /** @internal */
  constructor(
    /** Its name in a snapshot. */
    readonly name: string,
    /** Its type and its initial value. */
    readonly spec: FieldSpec,
  ) {
    this.ranged = isRestricted(spec);
  }

  /** The frozen value. In a simultaneous stage it is the value at the stage's start. */
  get(): T {
    const turn = this.turn();
    const held = this.heldIn(turn);
    if (turn.store.sequential) {
      if (held.draft) closeDraft(held, turn.store);
      turn.reads?.state(held);
      return held.value as T;
    }
    held.writes.read(0, turn);
    return held.seen as T;
  }

  /** Replaces the value. In a simultaneous stage it is an error if that undoes another agent's change. */
  set(value: T): void {
    const turn = this.turn();
    const held = this.heldIn(turn);
    this.refuseNesting(held);
    if (!turn.store.sequential && held.writes.write(0, turn)) this.refuseLoss(turn, held, value);
    this.put(held, value);
  }

  /**
   * Changes the latest value as an immer recipe does, so every agent's update counts. The recipe
   * changes its draft, or returns the new value.
   */
  update(recipe: (draft: Draft<T>) => unknown): void {
    const turn = this.turn();
    const held = this.heldIn(turn);
    if (!turn.store.sequential) held.writes.write(0, turn);
    this.refuseNesting(held);
    held.revising = true;
    try {
      if (isDraftable(held.value)) this.revise(turn.store, held, recipe);
      else this.put(held, this.next(held.value, recipe(held.value as Draft<T>)));
    } finally {
      held.revising = false;
    }
  }

  /** Adds to a number. Every agent's addition counts. */
  add(this: State<number>, amount: number): void {
    State.#add(this, amount);
  }

  static readonly #add = /* @__PURE__ */ outOfLine((state: State<number>, amount: number): void => {
    const turn = state.turn();
    const held = state.heldIn(turn);
    if (!turn.store.sequential) held.writes.write(0, turn);
    if (held.revising) state.refuseNesting(held);
    const value = (held.value as number) + amount;
    if (typeof value !== 'number' || value !== value || state.ranged) state.checkSum(value);
    held.value = value;
  });

  /** @internal What `snapshot.get` gives. */
  $readFrom({ state }: { state: Readonly<Record<string, unknown>> }): unknown {
    return this.name in state ? state[this.name] : this.spec.default;
  }

  private revise(store: Store, held: StateValue, recipe: (draft: Draft<T>) => unknown): void {
    const draft = (held.draft ??= new LastingDraft(held.value as Objectish));
    store.drafted.add(held);
    const result = draft.revise(recipe, `state "${this.name}"`);
    held.revising = false;
    if (result !== undefined) this.put(held, result as T);
    else if (this.spec.type !== 'data')
      this.put(
        held,
        draft.read((value) => value as T),
      );
    else if (draft.untraced) closeDraft(held, store);
  }

  private refuseNesting({ revising }: StateValue): void {
    if (revising)
      fail(`State "${this.name}" cannot be changed from inside its own recipe. Change the draft.`);
  }

  private put(held: StateValue, value: T): void {
    this.check(value);
    held.value = immutable(value, held.value);
    held.draft = undefined;
  }

  /** Agents may all set one value, unless it is a quantity that each has worked out from the old one. */
  private refuseLoss(turn: Turn, held: StateValue, value: T): void {
    closeDraft(held, turn.store);
    const derived = (typeof value === 'number' || isObject(value)) && held.writes.wasRead(0, turn);
    if (!alike(value, held.value) || (derived && !alike(value, held.seen)))
      fail(lostWrite(`state "${this.name}"`, 'add() or update()'));
  }

  private next(before: unknown, value: unknown): T {
    const fits =
      before === null || before === undefined || value === null || typeof value === typeof before;
    if (value === undefined || !(fits || this.spec.choices))
      fail(`The recipe for state "${this.name}" must return its new value, not ${show(value)}.`);
    return value as T;
  }

  private check(value: unknown): void {
    const plainly =
      this.spec.type === 'number' && !this.ranged && typeof value === 'number' && value === value;
    if (this.spec.type !== 'data' && !plainly) check(this.spec, value, `State "${this.name}"`);
  }

  private checkSum(value: number): void {
    this.check(inRange(value, `What add() makes of state "${this.name}"`, -Infinity));
  }

  private turn(): Turn {
    return running.turn ?? activeTurn(`State "${this.name}"`);
  }

  private heldIn({ store }: Turn): StateValue {
    return this.epoch === store.epoch ? (this.held as StateValue) : this.bind(store);
  }

  private bind(store: Store): StateValue {
    this.epoch = store.epoch;
    return (this.held = store.state(this));
  }
}

const alike = (a: unknown, b: unknown): boolean =>
  a === b || (isObject(a) && isObject(b) && digest(immutable(a)) === digest(b));

/** @internal Makes a state's draft, if it has one, its value. */
export function closeDraft(held: StateValue, store: Store): void {
  const { draft } = held;
  if (!draft) return;
  held.value = draft.read((value) => {
    refuseEditedCopy(draft.draft, value, store, `State "${held.name}"`);
    return immutable(value, held.value);
  });
  // A recipe that reads its own state goes on with its draft.
  if (!held.revising) held.draft = undefined;
}
