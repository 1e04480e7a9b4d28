/** What the commands that run studies have in common. */
import { Option, type Command } from 'commander';
import { fail } from '../base/errors.js';
import { figure } from '../experiments/report/markup.js';
import type { ReportTable } from '../experiments/report/table.js';
import type { DeferredOptions } from '../experiments/studies/shared/runs.js';
import type { ExecutionOptions } from '../experiments/sweep/options.js';
import { byName, listOf, rangeOf } from '../experiments/sweep/plan/plan-text.js';
import { onInterrupt, reserveOutput } from '../node/terminal.js';
import {
  assignment,
  numbersIn,
  paramsFrom,
  positiveNumber,
  repeated,
  workersOption,
} from './options.js';
import { progressBar } from './progress-bar.js';

/** The flags that every study's command has. */
export interface StudyFlags extends Pick<
  ExecutionOptions,
  'workers' | 'redis' | 'timeout' | 'retry'
> {
  out: string;
  seed?: string;
  ticks?: number;
  json?: boolean;
  set?: string[];
}

/** Those flags, as the options of a study. */
export type StudySettings = ExecutionOptions & Pick<StudyFlags, 'seed' | 'ticks'>;

/** Adds the options that say where a study runs, and where its results go. */
export const addStudyOptions = (command: Command): Command =>
  command
    .optionsGroup('Running:')
    .option(
      '--out <folder>',
      `where the results go, and resume (default: ${command.name()})`,
      command.name(),
    )
    .addOption(workersOption())
    .option('--redis <url>', 'a Redis or Valkey server, from which "pincer worker" takes the runs')
    .option(
      '--timeout <seconds>',
      'the time after which a run is given up (default: 600)',
      positiveNumber,
    )
    .option('--retry', 'redo the runs that failed or timed out');

/** Runs a study under a progress bar, and then calls `conclude`, unless Ctrl-C has stopped it. */
export async function runStudy<T>(
  { out, seed, ticks, workers, redis, timeout, retry, json }: StudyFlags,
  study: (settings: StudySettings, signal: AbortSignal) => Promise<T>,
  conclude: (found: T) => void,
): Promise<void> {
  if (json) reserveOutput();
  const bar = progressBar();
  const interruption = new AbortController();
  const { signal } = interruption;
  let release: (() => void) | undefined;
  const onProgress: StudySettings['onProgress'] = (progress) => {
    bar.update(progress);
    release ??= onInterrupt(() => interruption.abort());
    if (progress.done < progress.total) return;
    // Reading the run log and writing the report never let a handler run, and are safe to cut short.
    release();
    release = undefined;
  };
  const settings = { out, seed, ticks, workers, redis, timeout, retry, onProgress };
  try {
    conclude(await study({ ...settings, onNotice: bar.say }, signal).finally(bar.stop));
  } catch (error) {
    if (!signal.aborted) throw error;
    console.error('Stopped. Run the same command again to resume.');
  }
}

/** The option `--range`. `forms` lists the ranges that the command takes. */
export const rangeOption = (forms: string): Option =>
  new Option('--range <name=range>', `a parameter's range: ${forms} (required); may repeat`)
    .argParser(repeated)
    .makeOptionMandatory();

/** What `--range` and `--set` say. */
export const rangesFrom =
  ({ range, set }: StudyFlags & { range: string[] }): DeferredOptions =>
  (model) => ({
    params: paramsFrom(model, set),
    ranges: byName(
      range.map((text) => assignment(text, '--range')),
      (name, text) => {
        const [, form = '', inner = text] = /^\s*(log|normal)\((.*)\)\s*$/.exec(text) ?? [];
        const numbers = numbersIn(inner);
        if (form === 'normal' && numbers.length === 2) return { mean: numbers[0], sd: numbers[1] };
        const even = form !== 'normal' && rangeOf(inner);
        if (even) return form ? { ...even, log: true } : even;
        if (!form && text.includes(',') && !text.includes('..')) return listOf(model, name, text);
        return fail(
          `--range takes such as ${name}=0.1..2, ${name}=log(0.1..2) or ${name}=normal(1,0.5), not "${text}".`,
        );
      },
    ),
  });

/** Prints a table in columns. */
export function printTable({ header, rows }: ReportTable): void {
  const text = (cell: unknown): string => (typeof cell === 'number' ? figure(cell) : String(cell));
  const lines = [header, ...[...rows].map((row) => row.map(text))];
  const widths = header.map((_, i) => Math.max(...lines.map((line) => line[i].length)));
  for (const line of lines)
    console.log(
      line
        .map((cell, i) => cell.padEnd(widths[i]))
        .join('  ')
        .trimEnd(),
    );
}
