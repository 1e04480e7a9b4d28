import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { checkKeys, fail } from '../../../base/errors.js';
import { inFile } from '../../../base/files/file-error.js';
import { toJson } from '../../../base/files/to-json.js';
import { readVersionedJson, type JsonFormat } from '../../../base/files/versions.js';
import { checkShape } from '../../../node/check-shape.js';
import { changedFile, withData, type DataDigests } from '../../../node/data-digest.js';
import { writeAtomically } from '../../../node/files.js';
import { versionOf } from '../../../node/packages.js';
import { readText } from '../../../node/read-text.js';
import type { FinishedRun } from '../job/job.js';
import { runIn } from '../job/parse-outcome.js';
import type { Design } from '../plan/design.js';
import { PLAN_KEYS, settingsOf, type SettledPlan } from '../plan/plan.js';
import type { ModelSource } from '../threads/source.js';
import { RUN_LOG, runsIn } from './run-log.js';
import { representatives } from './stored-runs.js';

export const MANIFEST = 'manifest.json';
const FORMAT: JsonFormat = {
  name: 'manifest',
  version: 1,
  origin: 'Use the one that the sweep wrote.',
};
/** The plan is checked further as a `Design`, as any plan is. */
const SHAPE = z.object({
  model: z.object({
    name: z.string(),
    source: z.string(),
    hash: z.string(),
    data: z.optional(z.record(z.string(), z.string())),
  }),
  plan: z.object({ seed: z.string() }),
  analysis: z.optional(z.object({ command: z.string() })),
  versions: z.object({ pincer: z.string() }),
  checks: z.optional(z.array(z.custom((run) => runIn(run) !== undefined))),
});

/** The command that chose a study's runs, and its settings. */
export interface Analysis {
  readonly command: string;
  readonly [setting: string]: unknown;
}

/** All that it takes to run a study again. */
export interface Manifest {
  /** The version of the manifest's format. */
  readonly version: number;
  /** The model, and what tells this version of it from others. */
  readonly model: {
    readonly name: string;
    /** An example's name, or a path. In the file, the path starts from the manifest's folder. */
    readonly source: string;
    /** A digest of the model's code. */
    readonly hash: string;
    /** A digest of each data file that it declares. */
    readonly data?: DataDigests;
  };
  /** What was run, with its seed. */
  readonly plan: SettledPlan;
  /** Absent for a sweep. */
  readonly analysis?: Analysis;
  /** The versions of the software that made the study. */
  readonly versions: Readonly<Record<'pincer' | 'rxjs' | 'node', string>>;
  /** A few of the study's runs, which the model must repeat before the study is run again. */
  readonly checks?: readonly FinishedRun[];
}

/**
 * Reads a study's manifest.json. Give it to `sweep` in place of a model to run the study again.
 *
 * @example sweep(readManifest('study/manifest.json'), { out: 'again' })
 */
export function readManifest(file: string): Manifest {
  const manifest = parseManifest(file);
  if (manifest.checks) return manifest;
  // A study that is unfinished, or that 0.1.0 made, has its runs only in the run log.
  const runs = basename(file) === MANIFEST ? runsIn(join(dirname(file), RUN_LOG)) : [];
  return { ...manifest, checks: representatives(runs, true) };
}

/** A manifest, with no more than its file holds. */
export function parseManifest(file: string): Manifest {
  const text = readText(file);
  const manifest = inFile(file, () => {
    const content: unknown = readVersionedJson(FORMAT, text);
    checkShape(SHAPE, content, (cause) =>
      fail(`This manifest is damaged: ${cause}. ${FORMAT.origin}`),
    );
    return content as Manifest;
  });
  const { model, plan } = manifest;
  checkKeys(plan, [...PLAN_KEYS, 'at'], `The plan in ${file}`);
  const path = model.source.replaceAll('\\', '/');
  const source = path.includes('.') ? resolve(dirname(file), path) : path;
  return { ...manifest, model: { ...model, source } };
}

/** The manifest of a study that is about to begin. */
export function manifestOf(
  { model, plan }: Design,
  { reference, code, data }: ModelSource,
): Manifest {
  return {
    version: FORMAT.version,
    model: { name: model.name, source: reference, hash: code.digest, ...(data && { data }) },
    plan,
    versions: { pincer: versionOf('pincer'), rxjs: versionOf('rxjs'), node: process.versions.node },
  };
}

/** Writes a line for each part and each check, so that the file is easy to read and to edit. */
export function writeManifest(file: string, { checks, ...manifest }: Manifest): void {
  const { source } = manifest.model;
  const portable = isAbsolute(source) ? relative(dirname(file), source) : source;
  const stored = { ...manifest, model: { ...manifest.model, source: portable } };
  const lines = Object.entries(stored)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${toJson(value)}`);
  if (checks) lines.push(`  "checks": [${checks.map((run) => `\n    ${toJson(run)}`).join()}\n  ]`);
  writeAtomically(file, ['{\n', lines.join(',\n'), '\n}\n']);
}

/** What makes the earlier study another one, whatever its model's code, if anything does. */
export function conflict({ model, plan, analysis }: Manifest, now: Manifest): string | undefined {
  if (model.name !== now.model.name) return `model "${model.name}"`;
  const edited = changedFile(model.data, now.model.data);
  if (edited) return `another version of ${edited}`;
  if (analysis?.command !== now.analysis?.command) return `pincer ${analysis?.command ?? 'sweep'}`;
  if (plan.seed !== now.plan.seed) return `the seed "${plan.seed}"`;
  if (toJson(settingsOf(plan).watch) !== toJson(settingsOf(now.plan).watch))
    return watched(plan, now.plan);
  if (plan.ticks === now.plan.ticks) return undefined;
  return plan.ticks === undefined ? 'no tick limit' : `a limit of ${plan.ticks} ticks`;
}

/** What the earlier runs measured along the way, where it differs from what is asked `now`. */
function watched({ every, at, metrics = {} }: SettledPlan, now: SettledPlan): string {
  if (toJson(at) !== toJson(now.at)) return 'a target that had other ticks';
  if (every !== now.every) return every ? `--every ${every}` : 'no series';
  const names = Object.entries(metrics).map(([name, text]) =>
    name === text ? text : `${name}=${text}`,
  );
  return names.length > 0 ? `the derived metrics ${names.join(', ')}` : 'no derived metrics';
}

/** Whether the model's code, its data or Pincer differs. If so, more stored runs are repeated as a check. */
export const codeChanged = (earlier: Manifest, now: Manifest): boolean =>
  withData(earlier.model.hash, earlier.model.data) !== withData(now.model.hash, now.model.data) ||
  earlier.versions.pincer !== now.versions.pincer;
