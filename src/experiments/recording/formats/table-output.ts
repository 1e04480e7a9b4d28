import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { toJson } from '../../../base/files/to-json.js';
import type { GrowingFile } from '../../../node/growing-file.js';
import type { Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { agentsTable } from '../tables/agents-table.js';
import { linksTable } from '../tables/links-table.js';
import type { TableLayout } from '../tables/selection.js';
import {
  emptyBlock,
  eventsTable,
  metricsTable,
  withSeeds,
  type Block,
  type RecordedTable,
} from '../tables/table.js';
import type { Output, OutputSetting } from './output.js';
import { metaFileOf, tableFileOf, tableFilesOnDisk } from './table-files.js';
import type { Encoder, TableFormat } from './table-format.js';

/** A file for each table. The first has the name given, and the others are NAME.TABLE.EXTENSION. */
export function tableOutput(format: TableFormat, setting: OutputSetting): Output {
  const { file, selection, about, several, earlier, replacing, create } = setting;
  const { metrics, agents, links, events } = selection;
  const writers: TableWriter[] = [];
  const fileFor = (name: string): string => tableFileOf(file, name);

  function open(tables: RecordedTable[], paths: string[], metaFiles: string[] = []): void {
    const shaped = several
      ? tables.map((table) => withSeeds(table, about.seed, format.spellSeed))
      : tables;
    const states = (earlier?.state ?? []) as unknown[];
    const encoders = shaped.map(({ columns }, i) =>
      format.start(columns, about, states[writers.length + i]),
    );
    const files = create([...paths, ...metaFiles]);
    for (const metaFile of earlier ? [] : files.slice(paths.length))
      metaFile.append({ body: Buffer.from(`${toJson(about)}\n`) });
    shaped.forEach((table, i) =>
      writers.push(new TableWriter(table, files[i], encoders[i], format.blockRows)),
    );
  }

  const shared = agents && agentsTable('agents', agents.known, agents);
  const linked = links && linksTable('links', links.known);
  const tables = [
    metrics && metricsTable(metrics),
    shared,
    linked,
    events && eventsTable(events),
  ].filter((table) => table !== undefined);
  const paths = tables.map(({ name }, i) => (i === 0 ? file : fileFor(name)));
  const old = replacing ? tableFilesOnDisk(file, format.needsMetaFile) : [];
  open(tables, paths, format.needsMetaFile ? [metaFileOf(file)] : []);
  // Left there, they would pass for parts of the new recording.
  for (const path of old) if (!paths.some((own) => basename(own) === basename(path))) rmSync(path);

  const add = (continuous: boolean) => (snapshot: Snapshot, running: Run) => {
    for (const writer of writers)
      if (continuous === (writer.table.continuous ?? false)) writer.add(snapshot, running);
  };
  function admit(layout: TableLayout): void {
    // The header is written by now, so a kind with new fields needs a file of its own.
    if (layout.links) {
      if (!linked?.admit(layout))
        open([linksTable(layout.kind, [layout])], [fileFor(`links.${layout.kind}`)]);
    } else if (agents && !shared?.admit(layout))
      open([agentsTable(layout.kind, [layout], agents)], [fileFor(`agents.${layout.kind}`)]);
  }
  earlier?.admitted.forEach(admit);

  return {
    admit,
    state: () => writers.map(({ encoder }) => encoder.state()),
    sample: add(false),
    addEvents: add(true),
    flush: () => writers.forEach((writer) => writer.flush()),
  };
}

class TableWriter {
  #block: Block;

  constructor(
    readonly table: RecordedTable,
    private readonly file: GrowingFile,
    readonly encoder: Encoder,
    private readonly blockRows: number,
  ) {
    this.#block = emptyBlock(table);
    file.append(encoder.encode(this.#block));
  }

  add(snapshot: Snapshot, running: Run): void {
    const block = this.#block;
    const rows = block[0].length;
    try {
      this.table.fill(block, snapshot, running);
    } catch (error) {
      // A metric or a label threw, and left its row unfinished.
      for (const values of block) values.length = rows;
      throw error;
    }
    if (block[0].length >= this.blockRows) this.flush();
  }

  flush(): void {
    const block = this.#block;
    if (block[0].length === 0) return;
    this.#block = emptyBlock(this.table);
    this.file.append(this.encoder.encode(block));
  }
}
