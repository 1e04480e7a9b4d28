import { versionOf } from '../../../node/packages.js';
import type { Run } from '../../../streams/run/run.js';

/** What a recording says about itself: enough to make it again. */
export interface Provenance {
  /** The version of the recording's layout. */
  readonly version: 1;
  /** The version of Pincer. */
  readonly pincer: string;
  readonly model: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly seed: string;
  /** Seconds in a tick. */
  readonly step: number;
  /** The tick at which the recording starts. */
  readonly start: number;
}

/** The provenance of a recording of this run that begins at the tick `start`. */
export const provenanceOf = (
  { model, params, seed, definition }: Run,
  start: number,
): Provenance => ({
  version: 1,
  pincer: versionOf('pincer'),
  model: model.name,
  params,
  seed,
  step: definition.step,
  start,
});
