import type { FilePiece } from '../../../node/growing-file.js';
import type { Provenance } from '../tables/provenance.js';
import type { Block, RecordedColumn } from '../tables/table.js';

/** Turns the blocks of one table into the pieces of its file. */
export interface Encoder {
  /** Encodes each block in turn. The first block is empty. */
  encode(block: Block): FilePiece;
  /** What a later encoder needs, to go on with the file. It is plain data, and never undefined. */
  state(): unknown;
}

/** A way to store one table. */
export interface TableFormat {
  /** How many rows to gather before writing them. */
  readonly blockRows: number;
  /** Whether the file has no room for its provenance, which then lies beside it. */
  readonly needsMetaFile: boolean;
  /** How a seed is written, if readers of the format would guess its type. */
  readonly spellSeed?: (seed: string) => string;
  /** The encoder of a new file, or with an earlier encoder's `state`, of the rest of its file. */
  start(columns: readonly RecordedColumn[], about: Partial<Provenance>, state?: unknown): Encoder;
}
