/**
 * The turn now being taken.
 *
 * Every agent that a callback can touch, itself included, sits in a numbered slot. A view of an
 * agent is only a slot number, made once and reused, so a turn allocates nothing. Turns take slots
 * from a ring, and a view whose slot is outside the present turn's range is stale.
 */
import { fail } from './errors.js';
import type { Store } from './store.js';

const RING = 1024;

/** The numbers kept for each slot: the offset's x, y and z, and the squared distance. */
export const STRIDE = 4;

class Turn {
  store: Store | undefined = undefined;
  /** Whether agents other than `self` may be changed. */
  sequential = true;
  /** Whether the space has three dimensions. */
  solid = false;
  self = -1;
  start = 0;
  end = 0;
  /** Slots below this belong to an outer run, whose callback is stepping this one. */
  floor = 0;
  rows = new Int32Array(4 * RING);
  offsets = new Float64Array(4 * RING * STRIDE);
}

export const turn = new Turn();

/** The world now stepping. `what` names the caller in the error if there is none. */
export function activeStore(what: string): Store {
  return (
    turn.store ??
    fail(`${what} works only inside a running model. Outside, read a snapshot or send a command.`)
  );
}

/** Makes every view stale, and begins a new range of slots. */
export function nextTurn(): void {
  turn.start = turn.end = turn.end > turn.floor + RING ? turn.floor : turn.end;
  turn.self = -1;
}

/** Makes room for `count` more slots. */
export function reserveSlots(count: number): void {
  if (turn.end + count > turn.rows.length) grow(turn.end + count);
}

/** Puts `row` in a new slot, with no offset. */
export function hold(row: number): number {
  reserveSlots(1);
  const slot = turn.end++;
  turn.rows[slot] = row;
  turn.offsets[slot * STRIDE + 3] = -1;
  return slot;
}

export function copySlot(from: number, to: number): void {
  const { rows, offsets } = turn;
  rows[to] = rows[from];
  for (let k = 0; k < STRIDE; k++) offsets[to * STRIDE + k] = offsets[from * STRIDE + k];
}

export function rowOf(slot: number): number {
  if (slot < turn.start || slot >= turn.end) stale();
  return turn.rows[slot];
}

export function writableRowOf(slot: number): number {
  const row = rowOf(slot);
  if (slot !== turn.self && !turn.sequential) readOnly();
  return row;
}

function grow(needed: number): void {
  const { rows, offsets } = turn;
  turn.rows = new Int32Array(Math.ceil(needed * 1.5));
  turn.rows.set(rows);
  turn.offsets = new Float64Array(turn.rows.length * STRIDE);
  turn.offsets.set(offsets);
}

function stale(): never {
  return fail(
    'This agent is a draft from a turn that has ended. Keep its id and look it up with ' +
      'world.find(), or keep a copy made with plain().',
  );
}

function readOnly(): never {
  return fail(
    'In a simultaneous stage an agent changes only itself. Use self.claim(other, …), ' +
      'or put this behaviour in sequential(…).',
  );
}
