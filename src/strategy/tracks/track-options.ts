import type { LearnedLibrary } from '../inference/learned/learned-library.js';
import type { RowGrouping } from './arrange.js';
import type { OwnNames } from './cells/columns.js';

/** Which rows and columns of a track file are read, and under what names. */
export interface TrackOptions extends RowGrouping {
  /** The file's own names for columns, by meaning. */
  columns?: OwnNames;
  /** Keeps only the rows of this kind, team or match. */
  only?: Partial<Record<'kind' | 'team' | 'match', string>>;
  /**
   * What is read of a sighting: its state; its position and heading too; all that a learned matcher
   * takes as evidence; or every column.
   */
  reads: 'state' | 'pose' | 'evidence' | 'all';
  /** The spelling of each known name, and whether there may be other states. */
  known?: Partial<Record<'state' | 'event' | 'thing' | 'field', readonly string[]>> & {
    closed?: boolean;
    /** Names of columns that are used where the file has them, and `columns` gives no other. */
    columns?: OwnNames;
  };
  /** Gets the names of the file's columns, each as its meaning or else as its field. */
  met?: Set<string>;
  /** Columns to pass over. */
  ignore?: readonly string[];
  /** Agents, kinds or teams that are neutral things, as a ball is. */
  neutral?: readonly string[];
}

/** The names that a learned library met in the tracks that it was learned from. */
export const knownTo = ({
  encoding: { reading },
  columns,
}: LearnedLibrary): TrackOptions['known'] => ({
  state: reading.states,
  event: reading.events,
  thing: reading.things,
  field: reading.fields,
  columns,
});
