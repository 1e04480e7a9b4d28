/** Where a run's recordings stand, which a checkpoint keeps so that a resumed run can go on with them. */
import { basename, dirname, join } from 'node:path';
import { fail } from '../../base/errors.js';
import { hasExtent, type Extent } from '../../node/growing-file.js';
import type { Run } from '../../streams/run/run.js';
import type { Provenance } from './tables/provenance.js';
import type { TableLayout, RecordOptions } from './tables/selection.js';

/** Checkpoints store this as it is, so a change to it needs a migration in checkpoint/file.ts. */
export interface RecordingPosition {
  /** The last tick that the recording was given. */
  readonly tick: number;
  readonly about: Provenance;
  /** The options that shaped it, from `choicesOf`. */
  readonly choices: string;
  /** The kinds at its start, and those that came later. */
  readonly first: readonly TableLayout[];
  readonly admitted: readonly TableLayout[];
  /** Each file, by its name in their folder. The first is the one that the user named. */
  readonly files: readonly (Extent & { readonly name: string })[];
  /** What its format needs to go on, from `Output.state`. */
  readonly state: unknown;
}

/** Writes out the run's recordings, and tells where they stand. */
export const positionsOf = ({ recorders }: Pick<Run, 'recorders'>): unknown[] =>
  recorders.flatMap((recorder) => recorder.position() ?? []);

/** The position of the recording at `file`, if `running` has just been resumed with one. */
export function positionToResume(
  running: Pick<Run, 'snapshot' | 'resumedFrom'>,
  file: string,
  options: RecordOptions,
): RecordingPosition | undefined {
  const saved = running.resumedFrom;
  if (saved?.snapshot.tick !== running.snapshot.tick) return undefined;
  const pathOf = ({ name }: { name: string }): string => join(dirname(file), name);
  const { recordings = [] } = saved as { recordings?: readonly RecordingPosition[] };
  const likely = recordings.filter(
    ({ files: [main] }) => main.name === basename(file) && hasExtent(file, main),
  );
  const position = likely.find(({ choices }) => choices === choicesOf(options)) ?? likely[0];
  if (!position) return undefined;
  const changed = position.files.find((one) => !hasExtent(pathOf(one), one));
  const obstacle = changed
    ? `${pathOf(changed)} is missing or has been changed. Put it back`
    : position.choices !== choicesOf(options) &&
      `it was begun with the options ${position.choices}. Give the same`;
  if (!obstacle) return position;
  if (options.overwrite) return undefined;
  return fail(`The recording ${file} cannot go on, since ${obstacle}, or record to another file.`);
}

/** The options that decide a recording's rows and columns, as text. */
export function choicesOf({
  metrics,
  agents,
  fields,
  labels,
  links,
  events,
  every,
}: RecordOptions): string {
  const [kinds, sets] = [agents, links].map((chosen) =>
    typeof chosen === 'object'
      ? chosen.map((one) => (typeof one === 'string' ? one : one.name))
      : chosen,
  );
  const columns = labels && Object.keys(labels);
  return JSON.stringify({
    metrics,
    agents: kinds,
    fields,
    labels: columns,
    links: sets,
    events,
    every,
  });
}
