import type * as Mcap from '@mcap/core';
import type { FilePiece } from '../../../../node/growing-file.js';

interface Topic {
  readonly topic: string;
  /** The name of its messages' type. */
  readonly type: string;
  /** A JSON Schema. */
  readonly schema: object;
}

/** What has been taken from a log, as far as its summary needs it. */
export interface LogState {
  readonly written: bigint;
  readonly chunks: readonly Mcap.ChunkIndex[];
  readonly counts: ReadonlyMap<number, bigint>;
}

/**
 * An indexed MCAP file of JSON messages. It uses the library's record builders, since its writer
 * is asynchronous, and a run that goes flat out would pile up its promises.
 */
export class McapLog {
  readonly #chunk: Mcap.McapChunkBuilder;
  readonly #body: Mcap.McapRecordBuilder;
  readonly #schemas: Mcap.Schema[] = [];
  readonly #channels: Mcap.Channel[] = [];
  readonly #chunks: Mcap.ChunkIndex[] = [];
  readonly #counts = new Map<number, bigint>();
  readonly #about: Mcap.MetadataIndex;
  #written = 0n;

  constructor(
    private readonly mcap: typeof Mcap,
    library: string,
    metadata: Map<string, string>,
  ) {
    this.#chunk = new mcap.McapChunkBuilder({ useMessageIndex: true });
    const body = (this.#body = new mcap.McapRecordBuilder());
    body.writeMagic();
    body.writeHeader({ profile: '', library });
    const offset = this.#offset;
    this.#about = {
      name: 'pincer',
      offset,
      length: body.writeMetadata({ name: 'pincer', metadata }),
    };
  }

  /** How many bytes of messages wait to be taken. */
  get waiting(): number {
    return this.#chunk.byteLength;
  }

  get state(): LogState {
    return { written: this.#written, chunks: [...this.#chunks], counts: new Map(this.#counts) };
  }

  /** Goes on from an earlier log, whose file holds the header and the topics opened so far. */
  adopt({ written, chunks, counts }: LogState): void {
    this.#body.reset();
    this.#written = written;
    for (const chunk of chunks) this.#chunks.push(chunk);
    for (const [channel, count] of counts) this.#counts.set(channel, count);
  }

  /** Adds a topic, and returns the function that logs a message to it. */
  open({ topic, type, schema }: Topic): (nanoseconds: bigint, json: string) => void {
    const id = this.#channels.length + 1;
    const data = Buffer.from(JSON.stringify(schema));
    const described = { id, name: type, encoding: 'jsonschema', data };
    const channel = { id, schemaId: id, topic, messageEncoding: 'json', metadata: new Map() };
    this.#schemas.push(described);
    this.#channels.push(channel);
    this.#body.writeSchema(described);
    this.#body.writeChannel(channel);
    return (logTime, json) => {
      const count = this.#counts.get(id) ?? 0n;
      this.#counts.set(id, count + 1n);
      const message = { channelId: id, sequence: Number(count), data: Buffer.from(json) };
      this.#chunk.addMessage({ ...message, logTime, publishTime: logTime });
    };
  }

  /** What has been added since the last call, and the summary of the whole file. */
  take(): FilePiece {
    if (this.#chunk.numMessages > 0) this.#writeChunk();
    const body = this.#body.buffer;
    this.#written = this.#offset;
    this.#body.reset();
    return { body, ending: this.#summary() };
  }

  get #offset(): bigint {
    return this.#written + BigInt(this.#body.length);
  }

  #writeChunk(): void {
    const { messageStartTime, messageEndTime, buffer: records, indices } = this.#chunk;
    const size = BigInt(records.length);
    const common = { messageStartTime, messageEndTime, uncompressedSize: size, compression: '' };
    const chunkStartOffset = this.#offset;
    const chunkLength = this.#body.writeChunk({ ...common, uncompressedCrc: 0, records });
    const messageIndexOffsets = new Map<number, bigint>();
    for (const index of indices) {
      messageIndexOffsets.set(index.channelId, this.#offset);
      this.#body.writeMessageIndex(index);
    }
    this.#chunks.push({
      ...common,
      compressedSize: size,
      chunkStartOffset,
      chunkLength,
      messageIndexOffsets,
      messageIndexLength: this.#offset - chunkStartOffset - chunkLength,
    });
    this.#chunk.reset();
  }

  #summary(): Uint8Array {
    const summary = new this.mcap.McapRecordBuilder();
    const here = (): bigint => this.#written + BigInt(summary.length);
    summary.writeDataEnd({ dataSectionCrc: 0 });
    const summaryStart = here();
    const groups: Mcap.SummaryOffset[] = [];
    const group = <T>(groupOpcode: number, records: T[], write: (record: T) => unknown): void => {
      const groupStart = here();
      for (const record of records) write.call(summary, record);
      if (records.length > 0)
        groups.push({ groupOpcode, groupStart, groupLength: here() - groupStart });
    };
    const { Opcode } = this.mcap;
    group(Opcode.SCHEMA, this.#schemas, summary.writeSchema);
    group(Opcode.CHANNEL, this.#channels, summary.writeChannel);
    group(Opcode.STATISTICS, [this.#statistics()], summary.writeStatistics);
    group(Opcode.METADATA_INDEX, [this.#about], summary.writeMetadataIndex);
    group(Opcode.CHUNK_INDEX, this.#chunks, summary.writeChunkIndex);
    const summaryOffsetStart = here();
    for (const offset of groups) summary.writeSummaryOffset(offset);
    summary.writeFooter({ summaryStart, summaryOffsetStart, summaryCrc: 0 });
    summary.writeMagic();
    return summary.buffer;
  }

  #statistics(): Mcap.Statistics {
    return {
      messageCount: [...this.#counts.values()].reduce((sum, count) => sum + count, 0n),
      schemaCount: this.#schemas.length,
      channelCount: this.#channels.length,
      attachmentCount: 0,
      metadataCount: 1,
      chunkCount: this.#chunks.length,
      messageStartTime: this.#chunks[0]?.messageStartTime ?? 0n,
      messageEndTime: this.#chunks.at(-1)?.messageEndTime ?? 0n,
      channelMessageCounts: this.#counts,
    };
  }
}
