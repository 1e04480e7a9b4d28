import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { fail } from '../../base/errors.js';
import { toJson } from '../../base/files/to-json.js';
import type { Recorder } from '../../experiments/recording/recorder.js';
import type { RecordOptions } from '../../experiments/recording/tables/selection.js';
import { loadModel, locateModel } from '../../node/load-model.js';
import { seededImport, seededOnly } from '../../node/seeded-only.js';
import { checkEnds, stepToEnd } from '../../node/step-to-end.js';
import { onInterrupt, print, reserveOutput } from '../../node/terminal.js';
import { run, type Run } from '../../streams/run/run.js';
import { freshSeed, replicationSeed } from '../../streams/run/seeds.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import {
  addModelOptions,
  commaList,
  MODEL_HELP,
  paramsFrom,
  runsOption,
  wholeNumber,
} from '../options.js';
import type { CheckpointOptions } from '../run/checkpointing.js';

interface RunFlags extends CheckpointOptions, RecordOptions {
  json?: boolean;
  seed?: string;
  runs?: number;
  ticks?: number;
  set?: string[];
  out?: string;
}

const CHOICES = ['metrics', 'agents', 'fields', 'links', 'events', 'every'] as const;

export function define(command: Command): void {
  addModelOptions(command.argument('<model>', MODEL_HELP))
    .addOption(runsOption())
    .optionsGroup('Recording:')
    .option('--out <file>', 'the recording: a .csv, .jsonl, .parquet or .mcap file')
    .option('--metrics [names]', 'the metrics to record, or all if none is named', commaList)
    .option('--agents [kinds]', 'the kinds of agent to record, or all if none is named', commaList)
    .option('--fields <names>', "the agents' fields to record (default: all)", commaList)
    .option('--links [sets]', 'the sets of links to record, or all if none is named', commaList)
    .option('--events [types]', 'the types of event to record, or all if none is named', commaList)
    .option('--every <n>', 'the ticks from one record to the next (default: 1)', wholeNumber(1))
    .option('--overwrite', 'replace a recording or checkpoint that exists')
    .optionsGroup('Checkpoints:')
    .option('--checkpoint <file>', 'where to save the run at its end, or on Ctrl-C')
    .option(
      '--checkpoint-every <seconds>',
      'the time between saves meanwhile (default: 300)',
      wholeNumber(1),
    )
    .option('--resume <file>', 'a checkpoint to go on from exactly')
    .addOption(
      new Option(
        '--fork <file>',
        'a checkpoint to go on from with another --seed or --set',
      ).conflicts('resume'),
    )
    .option('--at <tick>', 'the tick to fork at (default: the saved one)', wholeNumber(0))
    .option('--afresh', "let a fork's RxJS operators lose their state")
    .action(runModel);
}

async function runModel(reference: string, options: RunFlags): Promise<void> {
  checkCombination(options);
  const { json, runs = 1, ticks, out, checkpoint, overwrite } = options;
  if (json) reserveOutput();
  const model = await seededImport(() => loadModel(reference));
  const params = paramsFrom(model, options.set);
  const master = options.seed ?? freshSeed();
  const start = (i: number): Run =>
    seededOnly(() => run(model, { seed: replicationSeed(master, i), params, ticks }));
  const show = (ended: Run): Promise<void> =>
    print(seededOnly(() => (json ? toJson(resultOf(ended)) : summary(ended))));

  const saving = checkpoint ?? options.resume ?? options.fork;
  if (out === undefined && saving === undefined) {
    for (let i = 0; i < runs; i++) {
      const running = start(i);
      checkEnds(running, ticks);
      if (running.questions.possible)
        await stepToEnd(running, () => undefined, undefined, seededOnly);
      await show(seededOnly(() => running.finish()));
    }
    return;
  }

  const checkpointing = saving === undefined ? saving : await import('../run/checkpointing.js');
  const changes = { seed: options.seed, params, ticks };
  const saver = await checkpointing?.checkpoints(model, locateModel(reference), options, changes);
  let running = saver?.restored ?? start(0);
  if (!checkpoint) checkEnds(running, ticks);
  let recorder: Recorder | undefined;
  if (out !== undefined) {
    const chosen = Object.fromEntries(CHOICES.map((key) => [key, options[key]]));
    const recording = await import('../../experiments/recording/recorder.js');
    recorder = new recording.Recorder(running, out, { ...chosen, overwrite }, runs > 1);
  }

  const each = (snapshot: Snapshot): void => (recorder?.add(snapshot), saver?.save(running));
  const interruption = new AbortController();
  const { signal } = interruption;
  onInterrupt(() => interruption.abort());
  try {
    for (let i = 0; i < runs && !signal.aborted; i++) {
      if (i > 0) recorder?.follow((running = start(i)));
      try {
        await stepToEnd(running, each, signal, seededOnly);
      } finally {
        // After a full disk, say, only an earlier checkpoint can go on with the recording.
        if (!(recorder?.failed && checkpoint && existsSync(checkpoint))) saver?.save(running, true);
      }
      if (i === runs - 1) recorder?.close();
      await show(running);
    }
  } finally {
    recorder?.close();
  }
  if (signal.aborted) console.error(`Stopped at tick ${running.snapshot.tick}.`);
  running.stop();
  const written = [...(recorder?.files ?? []), ...(checkpoint ? [checkpoint] : [])];
  if (written.length > 0) console.error(`Wrote ${written.join(', ')}`);
}

function checkCombination(options: RunFlags): void {
  const { out, checkpoint, resume, fork, at, runs = 1 } = options;
  const choice = CHOICES.find((key) => options[key] !== undefined);
  if (choice && out === undefined) fail(`--${choice} chooses what to record. Add --out FILE.`);
  if (at !== undefined && !fork) fail('--at is the tick of a fork. Add --fork FILE.');
  if (options.afresh && !fork) fail('--afresh is how to start a fork. Add --fork FILE.');
  if (options.checkpointEvery && !checkpoint)
    fail('--checkpoint-every is how often to save. Add --checkpoint FILE.');
  if (runs > 1 && (checkpoint ?? resume ?? fork))
    fail('A checkpoint holds one run, so leave out --runs. For many runs, pincer sweep resumes.');
  if (out && [checkpoint, resume, fork].some((file) => file && resolve(file) === resolve(out)))
    fail('A recording and a checkpoint need different files. Give --out another name.');
}

function resultOf({ model, seed, params, snapshot, metrics }: Run): object {
  return { model: model.name, seed, params, ticks: snapshot.tick, hash: snapshot.hash, metrics };
}

function summary({ model, seed, params, snapshot, metrics }: Run): string {
  const settings = Object.entries(params).map(
    ([name, value]) => ` ${name}=${typeof value === 'string' ? value : toJson(value)}`,
  );
  return [
    `${model.name}${settings.join('')}`,
    `  seed ${seed}, ${snapshot.tick} ticks, hash ${snapshot.hash}`,
    ...Object.entries(metrics).map(([name, value]) => `  ${name}: ${rounded(Number(value))}`),
  ].join('\n');
}

/** Six digits, or all those before the point. */
const rounded = (value: number): number =>
  Math.abs(value) < 1e6 ? +value.toPrecision(6) : Math.round(value);
