/** Taking turns in the order of a field. */
import { fail, show, trueOrFalse } from '../../../base/errors.js';
import { checkOptions } from '../../../base/options.js';
import { refuseField } from '../../../world/fields.js';
import type { Kind } from '../../../world/kind.js';
import type { Table } from '../../../world/storage/table.js';

/** The options of `inOrderOf`. */
export interface OrderOptions {
  /** Whether the greatest goes first. The default is false. */
  descending?: boolean;
  /** The order among equals. By default it is random, and fresh in each tick. */
  ties?: 'random' | 'id';
}

export class Ranking {
  constructor(
    kinds: readonly Kind<unknown>[],
    private readonly field: string,
    private readonly options: OrderOptions,
  ) {
    checkOptions(options, 'inOrderOf()', { descending: trueOrFalse, ties: checkTies });
    for (const { name, fields } of field === 'id' ? [] : kinds) {
      if (!Object.hasOwn(fields, field)) refuseField(name, fields, String(field));
      if (!['number', 'boolean', 'choice'].includes(fields[field].type))
        fail(`Field "${field}" gives no order. Use a number, a boolean or a choice.`);
    }
  }

  /** Sorts shuffled turns. They are numbered through the first `size` rows of each table, table after table. */
  sort(turns: Int32Array, groups: readonly { table: Table; size: number }[]): void {
    const { field, options } = this;
    const keysOf = (name: string): Float64Array => {
      const keys = new Float64Array(turns.length);
      let start = 0;
      for (const { table, size } of groups) {
        const { data } = name === 'id' ? table.ids : table.column(name);
        keys.set((data as Float64Array).subarray(0, size), start);
        start += size;
      }
      return keys;
    };
    const keys = keysOf(field);
    const sign = options.descending ? -1 : 1;
    const ids = options.ties === 'id' || field === 'id' ? keysOf('id') : undefined;
    // The sort is stable, so equals stay shuffled unless their ids decide.
    turns.sort((a, b) => sign * (keys[a] - keys[b]) || (ids ? ids[a] - ids[b] || a - b : 0));
  }
}

function checkTies(ties: string, what: string): void {
  if (ties !== 'id' && ties !== 'random') fail(`${what} is 'id' or 'random', not ${show(ties)}.`);
}
