import { basename } from 'node:path';
import { fail, suggest } from '../../base/errors.js';
import { prepare } from '../../node/files.js';
import { GrowingFile } from '../../node/growing-file.js';
import { wallClock } from '../../node/seeded-only.js';
import type { Run } from '../../streams/run/run.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { formatOf } from './formats/index.js';
import type { Output } from './formats/output.js';
import { closeOnExit, closeRecordingOf } from './open-recordings.js';
import { choicesOf, positionToResume, type RecordingPosition } from './position.js';
import { provenanceOf } from './tables/provenance.js';
import {
  layoutsOf,
  select,
  type TableLayout,
  type RecordOptions,
  type RecordedParts,
} from './tables/selection.js';

const FLUSH_MS = 1000;

/** Writes snapshots to files as they come. It blocks while it writes, so nothing piles up. */
export class Recorder {
  readonly #files: GrowingFile[] = [];
  readonly #selection: RecordedParts;
  readonly #output: Output;
  readonly #known: Set<string>;
  readonly #admitted: TableLayout[];
  readonly #beginning: Pick<RecordingPosition, 'about' | 'choices' | 'first'>;
  /** The types of event that were asked for by name, and those that have happened. */
  readonly #named: readonly string[];
  readonly #happened = new Set<string>();
  readonly #unregister: () => void;
  readonly #started = wallClock();
  #due = this.#started + FLUSH_MS;
  /** Writes what waits, should the run pause. */
  #timer: NodeJS.Timeout | undefined;
  /** The last tick added. */
  #tick: number;
  /** The last tick that the files held already, in a recording that goes on. */
  readonly #resumedAt: number;
  /** The latest snapshot, if it fell between two samples. */
  #skipped: Snapshot | undefined;
  #failure: { readonly error: unknown; reported: boolean } | undefined;
  #closed: { readonly position?: RecordingPosition } | undefined;

  /**
   * With `several`, each row has its seed, and `follow` moves on to the next run. If the run was
   * resumed from a checkpoint that knows `file`, the recording goes on from there.
   */
  constructor(
    private running: Run,
    private readonly file: string,
    options: RecordOptions,
    several = false,
  ) {
    const { open, recordsAll: all = false } = formatOf(file);
    const earlier = positionToResume(running, file, options);
    const first = earlier?.first ?? layoutsOf(running.snapshot);
    const measured = Object.keys(running.definition.metrics ?? {}).length > 0;
    const defaults = { metrics: measured, agents: all || !measured, links: all, events: all };
    const selection = (this.#selection = select(running, options, defaults, first));
    const about = earlier?.about ?? provenanceOf(running, running.snapshot.tick);
    this.#beginning = { about, choices: choicesOf(options), first };
    this.#admitted = [...(earlier?.admitted ?? [])];
    const known = [
      ...(selection.agents?.known ?? []),
      ...(selection.links?.known ?? []),
      ...this.#admitted,
    ];
    this.#known = new Set(known.map(keyOf));
    this.#tick = this.#resumedAt = earlier?.tick ?? -1;

    // A file that the position lacks may have been begun between the checkpoint and a kill.
    const overwrite = options.overwrite || !!earlier;
    if (overwrite) closeRecordingOf(file);
    const create = (paths: readonly string[]): GrowingFile[] => {
      for (const path of paths) prepare(path, overwrite);
      const files = paths.map((path) => {
        const from = earlier?.files.find(({ name }) => name === basename(path));
        return new GrowingFile(path, overwrite, from);
      });
      this.#files.push(...files);
      return files;
    };
    const replacing = overwrite && !earlier;
    this.#output = open({ file, selection, about, several, earlier, replacing, create });
    // A recording that goes on has not seen its earlier events.
    this.#named = typeof options.events === 'object' && !earlier ? options.events : [];
    this.#output.flush();
    this.#unregister = closeOnExit(file, this);
    if (!several) running.recorders.push(this);
  }

  /** The paths of the files that it has created. */
  get files(): string[] {
    return this.#files.map(({ path }) => path);
  }

  /** Whether a row could not be made or written, so that the files lack a tick. */
  get failed(): boolean {
    return !!this.#failure;
  }

  /** Takes each snapshot in turn, and records it if it is due. */
  add(snapshot: Snapshot): void {
    if (this.#closed)
      fail(`Another recording has taken over ${this.file}. Give each its own file.`);
    this.#attempt(() => {
      const sampled = snapshot.tick % this.#selection.every === 0;
      if (!sampled) this.#skipped = snapshot;
      if (snapshot.tick <= this.#resumedAt) return;
      this.#output.addEvents(snapshot, this.running);
      if (this.#named.length > 0) for (const { type } of snapshot.events) this.#happened.add(type);
      if (sampled) this.#sample(snapshot);
      this.#tick = snapshot.tick;
      if (wallClock() >= this.#due) this.#flush();
    });
    this.#reportFailure();
    this.#timer ??= setTimeout(
      () => this.#attempt(() => this.#flush()),
      Math.max(0, this.#due - wallClock()),
    ).unref();
  }

  /** Goes on with the next of several runs. */
  follow(running: Run): void {
    if (this.#skipped) this.#sample(this.#skipped);
    this.running = running;
  }

  /** Puts every row so far on the disk, and tells where the recording stands, if it can go on. */
  position(): RecordingPosition | undefined {
    if (this.#closed) {
      const { position } = this.#closed;
      return position?.tick === this.running.snapshot.tick ? position : undefined;
    }
    const position = this.#flushedPosition();
    this.#attempt(() => this.#files.forEach((file) => file.sync()));
    return this.#failure ? undefined : position;
  }

  /** Writes what is left, and closes the files. It throws any error that has not been reported. */
  close(): void {
    if (this.#closed) return;
    // The row of a last tick between two samples comes after that position, so going on removes it.
    this.#closed = { position: this.#flushedPosition() };
    this.#attempt(() => this.#skipped && this.#sample(this.#skipped));
    this.#attempt(() => this.#flush());
    this.#unregister();
    for (const file of this.#files) file.close();
    this.#reportFailure();
    // A model does not list its events, and a rare one may not happen, so this is no error.
    for (const type of this.#named)
      if (!this.#happened.has(type))
        console.warn(
          `${this.file} has no event "${type}". ${this.#happened.size > 0 ? suggest(type, this.#happened) : 'The run had none of any type.'}`,
        );
  }

  #flushedPosition(): RecordingPosition | undefined {
    this.#attempt(() => this.#flush());
    if (this.#failure) return undefined;
    return {
      ...this.#beginning,
      tick: this.#tick,
      admitted: [...this.#admitted],
      files: this.#files.map(({ path, extent }) => ({ ...extent, name: basename(path) })),
      state: this.#output.state(),
    };
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    // A slow run is written out at lengthening intervals, which keeps its blocks few.
    const now = wallClock();
    this.#due = now + Math.max(FLUSH_MS, (now - this.#started) / 20);
    this.#output.flush();
  }

  /** Keeps the first error for `add` or `close` to throw, since a timer has nobody to tell. */
  #attempt(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      this.#failure ??= { error, reported: false };
    }
  }

  #reportFailure(): void {
    if (this.#failure?.reported !== false) return;
    this.#failure.reported = true;
    throw this.#failure.error;
  }

  #sample(snapshot: Snapshot): void {
    this.#skipped = undefined;
    const { agents, links } = this.#selection;
    for (const layout of (agents ?? links) ? layoutsOf(snapshot) : []) {
      if (this.#known.has(keyOf(layout)) || !(layout.links ? links : agents)?.has(layout.kind))
        continue;
      this.#known.add(keyOf(layout));
      this.#admitted.push(layout);
      this.#output.admit(layout);
    }
    this.#output.sample(snapshot, this.running);
  }
}

const keyOf = ({ kind, links }: TableLayout): string => `${links ? 'links' : 'kind'} ${kind}`;
