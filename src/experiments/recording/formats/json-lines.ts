import { toJson } from '../../../base/files/to-json.js';
import { BLOCK_ROWS, encodeLines } from './lines.js';
import type { TableFormat } from './table-format.js';

/** JSON Lines: an object on a line for each row. */
export const jsonLines: TableFormat = {
  blockRows: BLOCK_ROWS,
  needsMetaFile: true,
  start(columns) {
    const before = columns.map(({ name }, i) => `${i === 0 ? '{' : ','}${JSON.stringify(name)}:`);
    return {
      encode: (block) => ({ body: encodeLines(block, { before, after: '}\n', cell: toJson }) }),
      state: () => null,
    };
  },
};
