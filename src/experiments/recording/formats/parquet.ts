import type * as Hyparquet from 'hyparquet-writer';
import { asText, toJson } from '../../../base/files/to-json.js';
import { optional } from '../../../node/packages.js';
import type { RecordedColumn } from '../tables/table.js';
import type { TableFormat } from './table-format.js';

const TYPES = {
  whole: 'INT64',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
  text: 'STRING',
  data: 'STRING',
} as const;

type State = Pick<Hyparquet.ParquetWriter, 'row_groups' | 'num_rows'> & { offset: number };

/** A row group for each block, and a fresh footer after it. */
export const parquet: TableFormat = {
  blockRows: 100_000,
  needsMetaFile: false,
  start(columns, about, state) {
    const [{ ByteWriter, ParquetWriter, schemaFromColumnData }] = optional<[typeof Hyparquet]>(
      'Parquet',
      'hyparquet-writer',
    );
    const bytes = new ByteWriter();
    const writer = new ParquetWriter({
      writer: bytes,
      schema: schemaFromColumnData({
        columnData: columns.map(({ name, type }) => ({
          name,
          type: TYPES[type],
          nullable: type !== 'whole',
          data: [],
        })),
      }),
      kvMetadata: [{ key: 'pincer', value: toJson(about) }],
    });
    const take = (): Uint8Array => {
      const taken = bytes.getBytes().slice();
      bytes.index = 0;
      return taken;
    };
    if (state) {
      const { offset, ...groups } = structuredClone(state as State);
      take();
      bytes.offset = offset;
      Object.assign(writer, groups);
    }

    return {
      encode(block) {
        const columnData = columns.map((column, i) => sourceOf(column, block[i]));
        void writer.write({ columnData, rowGroupSize: Infinity });
        const body = take();
        const { offset } = bytes;
        void writer.finish();
        bytes.offset = offset;
        return { body, ending: take() };
      },
      state: (): State => ({
        row_groups: [...writer.row_groups],
        num_rows: writer.num_rows,
        offset: bytes.offset,
      }),
    };
  },
};

function sourceOf({ name, type }: RecordedColumn, values: unknown[]): Hyparquet.ColumnSource {
  const source = { name, data: values, offsetIndex: false };
  if (type === 'whole') return { ...source, data: (values as number[]).map(BigInt) };
  // A dictionary would take −0 for 0, and is slow to try on numbers that seldom repeat.
  if (type === 'number') return { ...source, encoding: 'PLAIN' };
  if (type === 'boolean') return source;
  return { ...source, data: values.map((value) => (value === null ? null : asText(value))) };
}
