import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { changedFile, withData, type DataDigests } from '../../node/data-digest.js';
import { readText } from '../../node/read-text.js';
import { checkVersion } from '../../base/version.js';
import { writeAtomically } from '../../node/files.js';
import { toJson } from '../recording/json.js';
import { versionOf } from '../../node/packages.js';
import { checkKeys, fail, messageOf } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import type { Design } from './design.js';
import { runIn, type MadeRun } from './execute.js';
import { JOURNAL, runsIn } from './journal.js';
import { PLAN_KEYS, termsOf, type SettledPlan } from './plan.js';
import type { Source } from './source.js';
import { representatives } from './stored-runs.js';

export const MANIFEST = 'manifest.json';
const VERSION = 1;

/** The command that chose a study's runs, and its settings. */
export interface Analysis {
  readonly command: string;
  readonly [setting: string]: unknown;
}

/** All that it takes to run a study again. */
export interface Manifest {
  readonly version: number;
  readonly model: {
    readonly name: string;
    /** An example's name, or a path. In the file, the path starts from the manifest's folder. */
    readonly source: string;
    /** A digest of the model's code. */
    readonly hash: string;
    /** A digest of each data file that it declares. */
    readonly data?: DataDigests;
  };
  readonly plan: SettledPlan;
  /** Absent for a sweep. */
  readonly analysis?: Analysis;
  readonly versions: Readonly<Record<'pincer' | 'rxjs' | 'node', string>>;
  /** A few of the study's runs, which the model must repeat before the study is run again. */
  readonly checks?: readonly MadeRun[];
}

/**
 * Reads a study's manifest.json. Give it to `sweep` in place of a model to run the study again.
 *
 * @example sweep(readManifest('study/manifest.json'), { out: 'again' })
 */
export function readManifest(file: string): Manifest {
  const manifest = parseManifest(file);
  if (manifest.checks) return manifest;
  // A study that is unfinished, or that 0.1.0 made, has its runs only in the journal.
  const runs = basename(file) === MANIFEST ? runsIn(join(dirname(file), JOURNAL)) : [];
  return { ...manifest, checks: representatives(runs, true) };
}

/** A manifest, with no more than its file holds. */
export function parseManifest(file: string): Manifest {
  const text = readText(file);
  const refuse = (reason: string): never =>
    fail(`${file} is not a sweep's manifest (${reason}). Use the one that the sweep wrote.`);
  let manifest: Manifest;
  try {
    manifest = JSON.parse(text) as Manifest;
  } catch (error) {
    return refuse(messageOf(error));
  }
  if (!isRecord(manifest) || !('version' in manifest)) refuse('it has no version');
  checkVersion(file, manifest.version, VERSION);
  const { model, plan, versions } = manifest;
  const texts = [model?.name, model?.source, model?.hash, plan?.seed, versions?.pincer];
  if (!texts.every((part) => typeof part === 'string')) refuse('it lacks a model, seed or version');
  checkKeys(plan, [...PLAN_KEYS, 'at'], `The plan in ${file}`);
  const path = model.source.replaceAll('\\', '/');
  const source = path.includes('.') ? resolve(dirname(file), path) : path;
  const checks =
    manifest.checks &&
    Array.from(manifest.checks, (line) => runIn(line) ?? refuse('one of its checks is damaged'));
  return { ...manifest, model: { ...model, source }, checks };
}

export function manifestOf({ model, plan }: Design, { reference, code, data }: Source): Manifest {
  return {
    version: VERSION,
    model: { name: model.name, source: reference, hash: code.digest, ...(data && { data }) },
    plan,
    versions: { pincer: versionOf('pincer'), rxjs: versionOf('rxjs'), node: process.versions.node },
  };
}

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
  if (toJson(termsOf(plan).watch) !== toJson(termsOf(now.plan).watch))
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

/** Whether the model's code, its data or Pincer differs. That calls for a closer look, and refuses nothing. */
export const codeChanged = (earlier: Manifest, now: Manifest): boolean =>
  withData(earlier.model.hash, earlier.model.data) !== withData(now.model.hash, now.model.data) ||
  earlier.versions.pincer !== now.versions.pincer;
