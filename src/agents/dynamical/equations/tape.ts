/**
 * A flat list of instructions over numbered registers. Running it allocates nothing, and a sum of
 * products, which is what most equations are, is a single instruction.
 */
import type { Routine } from '../formula.js';
import type { Builtin } from './builtins.js';

/** `SUM, to, count`, and then a sign and two factors for each term. */
export const SUM = 0;
/** The others are `op, to, a, b, c, d`. A `CALL` has the number of its function added. */
export const DIVIDE = 1;
export const BELOW = 2;
export const AT_MOST = 3;
export const CHOOSE = 4;
export const CALL = 5;

export function routineOf(instructions: readonly number[], functions: readonly Builtin[]): Routine {
  const tape = Int32Array.from(instructions);
  return (frame) => play(tape, frame.registers, functions);
}

function play(tape: Int32Array, r: Float64Array, functions: readonly Builtin[]): void {
  for (let at = 0; at < tape.length;) {
    const op = tape[at];
    const to = tape[at + 1];
    if (op === SUM) {
      const end = at + 3 + 3 * tape[at + 2];
      let sum = -0;
      for (at += 3; at < end; at += 3) sum += tape[at] * r[tape[at + 1]] * r[tape[at + 2]];
      r[to] = sum;
      continue;
    }
    const a = r[tape[at + 2]];
    const b = r[tape[at + 3]];
    if (op === DIVIDE) r[to] = a / b;
    else if (op === BELOW) r[to] = a < b ? 1 : 0;
    else if (op === AT_MOST) r[to] = a <= b ? 1 : 0;
    else if (op === CHOOSE) r[to] = a ? b : r[tape[at + 4]];
    else r[to] = functions[op - CALL](a, b, r[tape[at + 4]], r[tape[at + 5]]);
    at += 6;
  }
}
