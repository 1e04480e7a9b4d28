import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fail } from '../../../base/errors.js';
import { Random } from '../../../base/random.js';
import { writeAtomically } from '../../../node/files.js';
import { PLOT_NAME, type ReportFile } from '../../report/gallery.js';
import type { FinishedRun, Job, Outcome, SweepResult } from '../job/job.js';
import type { Design } from '../plan/design.js';
import { settingsOf } from '../plan/plan.js';
import { identify, type RunStore } from '../scheduling/scheduler.js';
import type { Pool } from '../threads/pool.js';
import { FolderLock } from './folder-lock.js';
import {
  codeChanged,
  conflict,
  MANIFEST,
  parseManifest,
  writeManifest,
  type Manifest,
} from './manifest.js';
import { RUN_LOG, RunLog, runsIn } from './run-log.js';
import { firstDifference, MAX_AFTER_CHANGE, representatives } from './stored-runs.js';

/** Reads one run of a design from the folder, with its series or without. */
export type StoredResult = (condition: number, replication: number, series: boolean) => SweepResult;

const PLOTS = 'plots';

/** A study's folder, with its manifest, run log and report. It is locked from construction until `close`. */
export class StudyFolder implements RunStore {
  /** The manifest of the sweep that has used this folder, if one has. */
  readonly earlier: Manifest | undefined;
  readonly #lock: FolderLock;
  #log: RunLog | undefined;
  #closed = false;

  /** With `retry`, the stored runs that have no result are made again. `files` are those of its report. */
  constructor(
    private readonly folder: string,
    private retry: boolean,
    private readonly files: readonly string[],
  ) {
    this.#lock = new FolderLock(folder);
    try {
      if (existsSync(this.#path(MANIFEST))) this.earlier = parseManifest(this.#path(MANIFEST));
      const found = [RUN_LOG, ...files, PLOTS].find((name) => existsSync(this.#path(name)));
      if (found && !this.earlier)
        fail(`${folder} holds ${found}, but no sweep to resume. Choose another folder.`);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Throws unless the folder's results, if it has any, are those that this sweep would get. */
  async verify(manifest: Manifest, pool: Pool): Promise<void> {
    const { earlier, folder } = this;
    if (!earlier) return;
    const changed = codeChanged(earlier, manifest);
    const runs = representatives(runsIn(this.#path(RUN_LOG)), changed);
    const reason = runs.length > 0 && conflict(earlier, manifest);
    if (reason) fail(`${folder} holds runs made with ${reason}. Sweep into another folder.`);
    const found = await firstDifference(runs, pool, () => settingsOf(manifest.plan));
    if (found)
      fail(
        `${folder} holds runs made with ` +
          (changed
            ? `another version of model "${manifest.model.name}" or of Pincer. `
            : "other data, or with a module's variable that one run left to the next. ") +
          `${found} Put back what has changed, or sweep into another folder.`,
      );
    // The change may have mended what made runs fail.
    this.retry ||= changed;
    if (runs.length === 0 && (changed || conflict(earlier, manifest)))
      this.#remove([RUN_LOG, ...this.#reportNames()]);
  }

  /** Starts the study, or takes it up. The plan may have grown or shrunk since. */
  open({ model }: Design, manifest: Manifest): void {
    this.#checkHeld();
    writeManifest(this.#path(MANIFEST), manifest);
    this.#log = new RunLog(this.#path(RUN_LOG), model.resolve());
  }

  find(run: Job): Outcome | undefined {
    const stored = this.#log?.find(run);
    return this.retry && !stored?.metrics ? undefined : stored;
  }

  add(run: FinishedRun): void {
    this.#checkHeld();
    this.#log?.add(run);
  }

  /** Writes a sweep's `report` from the stored runs alone, and then the manifest with its checks. */
  conclude(
    design: Design,
    manifest: Manifest,
    report: (resultOf: StoredResult) => Iterable<ReportFile>,
  ): void {
    this.#checkHeld();
    this.#log?.refresh();
    this.write(report((...run) => this.#result(design, ...run)));
    writeManifest(this.#path(MANIFEST), { ...manifest, checks: this.#checks(design) });
  }

  /** Puts these files in the place of the earlier report's, whose first table lasts until then. */
  write(files: Iterable<ReportFile>): void {
    this.#remove(this.#reportNames().slice(1));
    mkdirSync(this.#path(PLOTS), { recursive: true });
    for (const [name, contents] of files) writeAtomically(this.#path(name), contents);
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#log?.close();
    this.#log = undefined;
    this.#lock.release();
  }

  #result(design: Design, condition: number, replication: number, series: boolean): SweepResult {
    const run = identify(design.model, design.runOf(condition, replication));
    const outcome = this.#log?.find(run, series);
    return { ...run, ...(outcome ?? fail(`${RUN_LOG} has lost runs. Sweep again to redo them.`)) };
  }

  /** A run of each condition for the manifest, or of some drawn at random if there are many. */
  #checks(design: Design): FinishedRun[] {
    const { conditions } = design;
    const random = new Random(design.plan.seed, 'checks');
    const chosen = Array.from({ length: Math.min(conditions, MAX_AFTER_CHANGE) }, (_, i) =>
      conditions > MAX_AFTER_CHANGE ? random.int(conditions) : i,
    );
    return [...new Set(chosen)]
      .map((condition) => this.#result(design, condition, 0, false))
      .filter(({ metrics }) => metrics);
  }

  /** The files that earlier sweeps may have made from the run log. */
  #reportNames(): string[] {
    const plots = existsSync(this.#path(PLOTS)) ? readdirSync(this.#path(PLOTS)) : [];
    const own = plots.filter((name) => PLOT_NAME.test(name));
    return [...this.files, ...own.map((name) => join(PLOTS, name))];
  }

  #remove(names: Iterable<string>): void {
    this.#checkHeld();
    for (const name of names) rmSync(this.#path(name), { force: true });
  }

  #checkHeld(): void {
    if (this.#closed) fail('The sweep has stopped.');
    this.#lock.check();
  }

  #path(name: string): string {
    return join(this.folder, name);
  }
}
