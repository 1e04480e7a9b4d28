/** Callbacks that can take all of a stage's turns at once, at less cost than one by one. */
import type { LiveTable } from '../../world/turn/live-table.js';

/** Takes the turns of a table's first `size` rows, at least one, and starts each with `beginTurn`. */
export type Loop = (table: LiveTable, size: number, input: unknown) => void;

/** A callback's loop stands for it where the callback is the whole of a simultaneous chain. */
export const loops = new WeakMap<object, Loop>();
