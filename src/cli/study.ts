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
  jsonOption,
  paramsFrom,
  positiveNumber,
  repeated,
  seedOption,
  setOption,
  ticksOption,
  wholeNumber,
} from './options.js';
import { progressBar } from './progress-bar.js';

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

export type StudySettings = ExecutionOptions & Pick<StudyFlags, 'seed' | 'ticks'>;

export function addStudyOptions(command: Command): Command {
  command
    .option(
      '--out <folder>',
      'where the results go; the same command resumes there',
      command.name(),
    )
    .option('--workers <n>', 'threads (default: one for each core)', wholeNumber(1))
    .option('--redis <url>', 'hand the runs to "pincer worker"s, through Redis or Valkey')
    .option('--timeout <seconds>', 'give a run up after this long (default: 600)', positiveNumber)
    .option('--retry', 'redo the runs that failed or timed out');
  for (const option of [jsonOption, seedOption, ticksOption, setOption])
    command.addOption(option());
  return command;
}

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
    // Reading the run log and writing the report take no turns, and are safe to cut short.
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

export const rangeOption = (forms: string): Option =>
  new Option('--range <name=range>', `${forms}; may repeat`)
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
        const numbers = inner.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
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
