import type { GrowingFile } from '../../../node/growing-file.js';
import type { Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Provenance } from '../tables/provenance.js';
import type { TableLayout, RecordedParts } from '../tables/selection.js';

/** Where a recording goes: one file for everything, or one for each table. */
export interface Output {
  /** Called before the first snapshot that has this kind or set of links, if it was not known at the start. */
  admit(layout: TableLayout): void;
  /** Records the metrics, agents and links of a snapshot. */
  sample(snapshot: Snapshot, running: Run): void;
  /** Records its events. */
  addEvents(snapshot: Snapshot, running: Run): void;
  /** Writes whatever waits in memory. */
  flush(): void;
  /** After a flush, what a later output needs to go on with these files. It is plain data. */
  state(): unknown;
}

/** What an output is opened with. */
export interface OutputSetting {
  readonly file: string;
  readonly selection: RecordedParts;
  readonly about: Provenance;
  /** Whether several runs share the recording. */
  readonly several: boolean;
  /** To go on with an earlier output: its state, and the kinds that it had admitted. */
  readonly earlier:
    { readonly state: unknown; readonly admitted: readonly TableLayout[] } | undefined;
  /** Whether it starts afresh in the place of any recording that is there. */
  readonly replacing: boolean;
  /** Creates files, or none of them if one is in the way. The recorder closes them. */
  readonly create: (paths: readonly string[]) => GrowingFile[];
}
