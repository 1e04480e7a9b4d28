/** Where a run's recordings stand, which a checkpoint keeps so that a resumed run can go on with them. */
import { basename, dirname, join } from 'node:path';
import { fail } from '../../base/errors.js';
import { hasExtent, type Extent } from '../../node/growing-file.js';
import type { Run } from '../../streams/run/run.js';
import type { Provenance } from './provenance.js';
import type { Layout, RecordOptions } from './selection.js';

export interface Bookmark {
  /** The last tick that the recording was given. */
  readonly tick: number;
  readonly about: Provenance;
  /** The options that shaped it, from `choicesOf`. */
  readonly choices: string;
  /** The kinds at its start, and those that came later. */
  readonly first: readonly Layout[];
  readonly admitted: readonly Layout[];
  /** Each file, by its name in their folder. The first is the one that the user named. */
  readonly files: readonly (Extent & { readonly name: string })[];
  readonly state: unknown;
}

interface Marker {
  bookmark(): Bookmark | undefined;
}

const markers = new WeakMap<object, Marker[]>();

/** Has `marker` asked whenever `running` is saved. */
export function enlist(running: object, marker: Marker): void {
  markers.set(running, [...(markers.get(running) ?? []), marker]);
}

/** Writes out the run's recordings, and tells where they stand. */
export const bookmarksOf = (running: object): Bookmark[] =>
  (markers.get(running) ?? []).flatMap((marker) => marker.bookmark() ?? []);

/** The bookmark of the recording at `file`, if `running` has just been resumed with one. */
export function bookmarkFor(
  running: Pick<Run, 'snapshot' | 'resumedFrom'>,
  file: string,
  options: RecordOptions,
): Bookmark | undefined {
  const saved = running.resumedFrom;
  if (saved?.snapshot.tick !== running.snapshot.tick) return undefined;
  const pathOf = ({ name }: { name: string }): string => join(dirname(file), name);
  const { recordings = [] } = saved as { recordings?: readonly Bookmark[] };
  const likely = recordings.filter(
    ({ files: [main] }) => main.name === basename(file) && hasExtent(file, main),
  );
  const bookmark = likely.find(({ choices }) => choices === choicesOf(options)) ?? likely[0];
  if (!bookmark) return undefined;
  const changed = bookmark.files.find((one) => !hasExtent(pathOf(one), one));
  const obstacle = changed
    ? `${pathOf(changed)} is missing or has been changed. Put it back`
    : bookmark.choices !== choicesOf(options) &&
      `it was begun with the options ${bookmark.choices}. Give the same`;
  if (!obstacle) return bookmark;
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
