/** Checks of the command line that commander does not make. */
import type { Command } from 'commander';
import { fail } from '../base/errors.js';

const MAY_BE_EMPTY = new Set(['seed', 'separators']);

/** Refuses an empty value, which is most often a shell's variable that was never set. */
export function refuseEmptyValues(command: Command): void {
  command.hook('preAction', (_, called) => {
    for (const option of called.options)
      if (called.getOptionValue(option.attributeName()) === '' && !MAY_BE_EMPTY.has(option.name()))
        fail(`--${option.name()} cannot be empty. Give it a value, or leave it out.`);
    if (called.args.includes('')) fail("A model's or a file's name cannot be empty.");
  });
}

/** Refuses two values for an option that takes one, of which the first would be dropped. */
export function refuseRepeats(command: Command): void {
  command.commands.forEach(refuseRepeats);
  for (const option of command.options.filter(({ required }) => required)) {
    let first: string | undefined;
    command.on(`option:${option.name()}`, (text: string) => {
      if (Array.isArray(command.getOptionValue(option.attributeName()))) return;
      if ((first ??= text) !== text)
        fail(`--${option.name()} is given twice, as "${first}" and "${text}". Keep one.`);
    });
  }
}
