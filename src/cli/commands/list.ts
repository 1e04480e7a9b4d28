import type { Command } from 'commander';
import { toJson } from '../../base/files/to-json.js';
import { exampleNames, loadModel } from '../../node/load-model.js';
import type { FieldSpec } from '../../world/fields.js';
import { jsonOption } from '../options.js';

export function define(command: Command): void {
  command.addOption(jsonOption()).action(async ({ json }: { json?: boolean }) => {
    for (const model of exampleNames()) {
      const { params } = await loadModel(model);
      const lines = Object.entries(params).map(
        ([name, spec]) => `  ${name.padEnd(18)} ${describe(spec)}`,
      );
      console.log(json ? toJson({ model, params }) : [model, ...lines].join('\n'));
    }
  });
}

function describe({ default: initial, choices, min, max }: FieldSpec): string {
  const range = (min ?? max) === undefined ? undefined : `${min ?? ''}..${max ?? ''}`;
  const allowed = choices?.join(', ') ?? range;
  const value = typeof initial === 'string' ? initial : toJson(initial);
  return allowed ? `${value}  (${allowed})` : value;
}
