import type { Command } from 'commander';
import { loadModel } from '../../loader/load-model.js';
import { run, type Run } from '../../streams/run.js';
import { freshSeed, replicationSeed } from '../../streams/seeds.js';
import {
  jsonOption,
  paramsFrom,
  runsOption,
  seedOption,
  setOption,
  ticksOption,
} from '../options.js';

interface Options {
  json?: boolean;
  seed?: string;
  runs?: number;
  ticks?: number;
  set?: string[];
}

export function define(command: Command): void {
  command.argument('<model>', "an example's name, or a .ts or .js file");
  for (const option of [jsonOption, seedOption, runsOption, ticksOption, setOption])
    command.addOption(option());
  command.action(async (reference: string, options: Options) => {
    const { json, seed = freshSeed(), runs = 1, ticks } = options;
    const model = await loadModel(reference);
    const params = paramsFrom(model, options.set);
    for (let i = 0; i < runs; i++) {
      const finished = run(model, { seed: replicationSeed(seed, i), params, ticks }).finish();
      console.log(json ? JSON.stringify(resultOf(finished)) : summary(finished));
    }
  });
}

function resultOf({ model, seed, params, snapshot, metrics }: Run): object {
  return { model: model.name, seed, params, ticks: snapshot.tick, hash: snapshot.hash, metrics };
}

function summary({ model, seed, params, snapshot, metrics }: Run): string {
  const settings = Object.entries(params).map(([name, value]) => ` ${name}=${String(value)}`);
  return [
    `${model.name}${settings.join('')}`,
    `  seed ${seed}, ${snapshot.tick} ticks, hash ${snapshot.hash}`,
    ...Object.entries(metrics).map(([name, value]) => `  ${name}: ${+value.toPrecision(6)}`),
  ].join('\n');
}
