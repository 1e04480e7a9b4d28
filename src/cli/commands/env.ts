import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { fail } from '../../base/errors.js';
import { Environment } from '../../experiments/environment/environment.js';
import { answer } from '../../experiments/environment/index.js';
import { importFile, locateScript } from '../../node/load-model.js';
import { readLines } from '../../node/read-lines.js';
import { print, reserveOutput } from '../../node/terminal.js';

const MAX_LINE = 32e6;
const TOO_LONG = JSON.stringify({
  error: `A request has at most ${MAX_LINE} characters. End each one with a line break.`,
});

export function define(command: Command): void {
  command
    .argument('[file]', 'a .ts or .js file whose default export is an environment')
    .option('--python', 'print pincer_env.py, the classes for learners in Python')
    .action(async (file: string | undefined, { python }: { python?: boolean }) => {
      if (!python === !file) fail('Name the file of an environment, or else give --python.');
      if (!file) return print(pythonSource());
      reserveOutput();
      const { default: served } = await importFile(locateScript(file));
      if (!(served instanceof Environment))
        fail(`${file} does not export an environment. End it with: export default environment(…)`);
      for await (const line of readLines(process.stdin, MAX_LINE))
        if (line === undefined) await print(TOO_LONG);
        else if (line.trim() !== '') await print(answer(served as Environment, line));
    });
}

function pythonSource(): string {
  const root = dirname(createRequire(import.meta.url).resolve('pincer/package.json'));
  return readFileSync(join(root, 'python', 'pincer_env.py'), 'utf8').trimEnd();
}
