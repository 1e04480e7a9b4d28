import { grown } from '../../base/grown.js';

/** What a body has yet to do when a simultaneous stage ends. */
export const SETTLED = 0;
/** It has moves, and has not begun them. */
export const WAITING = 1;
/** It was born or teleported, and needs a place before any move. */
export const ARRIVING = 2;
/** It has begun its moves, and nothing has deflected it. */
export const UNDER_WAY = 3;
export const DEFLECTED = 4;

/** The straight moves that one kind's bodies have asked for in a simultaneous stage. */
export class PendingMoves {
  /** How many rows are not settled, and which. */
  size = 0;
  rows = new Int32Array(0);
  /** By row. */
  status = new Uint8Array(0);
  /** By row: the x and y of its start, and of its end if nothing is in the way. */
  ends = new Float64Array(0);
  /** By row: its next leg, or −1. */
  first = new Int32Array(0);
  /** By leg: the x and y of what is left of it. */
  steps = new Float64Array(0);
  /** By leg: the one after it, or −1. */
  next = new Int32Array(0);
  private last = new Int32Array(0);
  private count = 0;

  reserve(rows: number): void {
    if (rows <= this.rows.length) return;
    this.rows = grown(this.rows, new Int32Array(rows));
    this.status = grown(this.status, new Uint8Array(rows));
    this.ends = grown(this.ends, new Float64Array(4 * rows));
    this.first = grown(this.first, new Int32Array(rows));
    this.last = grown(this.last, new Int32Array(rows));
  }

  /** Starts a row's moves afresh, from its place in `positions`. */
  start(row: number, status: number, positions: Float64Array): void {
    if (this.status[row] === SETTLED) this.rows[this.size++] = row;
    this.status[row] = status;
    this.first[row] = -1;
    this.ends[4 * row] = positions[2 * row];
    this.ends[4 * row + 1] = positions[2 * row + 1];
  }

  add(row: number, step: Float64Array): void {
    const leg = this.count++;
    if (leg === this.next.length) {
      this.next = grown(this.next, new Int32Array(2 * leg + 8));
      this.steps = grown(this.steps, new Float64Array(4 * leg + 16));
    }
    this.steps[2 * leg] = step[0];
    this.steps[2 * leg + 1] = step[1];
    this.next[leg] = -1;
    if (this.first[row] < 0) this.first[row] = leg;
    else this.next[this.last[row]] = leg;
    this.last[row] = leg;
  }

  clear(): void {
    this.status.fill(SETTLED);
    this.size = this.count = 0;
  }
}
