import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { answer, Environment } from '../../environment/index.js';
import { importFile, locateModel } from '../../loader/load-model.js';
import { print } from '../../recording/terminal.js';
import { fail } from '../../world/errors.js';

export function define(command: Command): void {
  command
    .argument('<file>', 'a .ts or .js file whose default export is an environment')
    .action(async (file: string) => {
      // Standard output belongs to the protocol.
      console.log = console.info = console.debug = console.error;
      const { default: served } = await importFile(locateModel(file));
      if (!(served instanceof Environment))
        fail(`${file} does not export an environment. End it with: export default environment(…)`);
      for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity }))
        if (line.trim() !== '') await print(answer(served as Environment, line));
    });
}
