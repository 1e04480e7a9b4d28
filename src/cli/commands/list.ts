import type { Command } from 'commander';
import { toJson } from '../../base/files/to-json.js';
import { exampleNames, loadModel } from '../../node/load-model.js';
import { print, reserveOutput } from '../../node/terminal.js';
import type { FieldSpec } from '../../world/fields.js';
import { jsonOption, MODEL_HELP } from '../options.js';

export function define(command: Command): void {
  command
    .argument('[model]', `${MODEL_HELP} (default: every example)`)
    .addOption(jsonOption())
    .action(async (given: string | undefined, { json }: { json?: boolean }) => {
      if (json) reserveOutput();
      for (const model of given === undefined ? exampleNames() : [given]) {
        const { params } = await loadModel(model);
        const lines = Object.entries(params).map(
          ([name, spec]) => `  ${name.padEnd(18)} ${describe(spec)}`,
        );
        await print(json ? toJson({ model, params }) : [model, ...lines].join('\n'));
      }
    });
}

function describe({ default: initial, choices, min, max }: FieldSpec): string {
  const range = (min ?? max) === undefined ? undefined : `${min ?? ''}..${max ?? ''}`;
  const allowed = choices?.join(', ') ?? range;
  const value = typeof initial === 'string' ? initial : toJson(initial);
  return allowed ? `${value}  (${allowed})` : value;
}
