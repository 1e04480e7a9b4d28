/** What the commands that run studies have in common. */
import type { Command } from 'commander';
import type { LabOptions } from '../experiments/sweep/options.js';
import { progressBar } from '../experiments/sweep/progress-bar.js';
import { onInterrupt, reserveOutput } from '../node/terminal.js';
import { jsonOption, positiveNumber, seedOption, setOption } from './options.js';
import { ticksOption, wholeNumber } from './options.js';

export interface StudyFlags extends Pick<LabOptions, 'workers' | 'redis' | 'timeout' | 'retry'> {
  out: string;
  seed?: string;
  ticks?: number;
  json?: boolean;
  set?: string[];
}

export type Settings = LabOptions & Pick<StudyFlags, 'seed' | 'ticks'>;

export function addStudyOptions(command: Command): Command {
  command
    .requiredOption('--out <folder>', 'where the results go; the same command resumes there')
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
  study: (settings: Settings, signal: AbortSignal) => Promise<T>,
  conclude: (found: T) => void,
): Promise<void> {
  if (json) reserveOutput();
  const bar = progressBar();
  const interruption = new AbortController();
  const { signal } = interruption;
  let release: (() => void) | undefined;
  const onProgress: Settings['onProgress'] = (progress) => {
    bar.update(progress);
    release ??= onInterrupt(() => interruption.abort());
    if (progress.done < progress.total) return;
    // Reading the journal and writing the report take no turns, and are safe to cut short.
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
