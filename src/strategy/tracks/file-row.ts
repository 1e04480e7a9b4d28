import { failOnLine } from '../../base/files/file-error.js';
import type { LabelledRow } from '../inference/sighting.js';

/** A sighting, with the line of the file that it came from. */
export type FileRow = LabelledRow & { readonly line: number };

/** Whether two rows of one agent and tick say the same. */
export const isRepeat = (a: FileRow, b: FileRow): boolean =>
  a.state === b.state &&
  a.event === b.event &&
  a.heading === b.heading &&
  JSON.stringify(a.position) === JSON.stringify(b.position);

/** Throws for two rows of one agent and tick that differ. */
export const refuseClash = (first: FileRow, second: FileRow): never =>
  failOnLine(
    second.line,
    `This line and line ${first.line} disagree about agent ${second.agent} at tick ${second.tick}. ` +
      'Keep one, or tell them apart with an "agent", "team" or "match" column, as by --column match=NAME.',
  );
