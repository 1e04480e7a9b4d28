#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { fail } from '../base/errors.js';
import { errorMessage } from './error-message.js';

/** Each is defined by `commands/NAME.ts`, which loads only when it is called. */
const COMMANDS = {
  list: 'list the examples and their parameters',
  run: 'run a model, and print a summary',
  view: 'watch, question and play a model in a browser',
  export: 'write the viewer and a model as a static site',
  sweep: 'run every combination of some parameters',
  sensitivity: 'find which parameters matter to a metric',
  calibrate: 'fit parameters to observed series or totals',
  search: 'invent strategies for a team, by self-play',
  worker: "take a sweep's runs from a queue",
  env: 'let another program control agents, over standard streams',
  infer: 'infer the strategy of a recorded team',
  ioda: 'check IODA matrix and interactions files',
};

const MAY_BE_EMPTY = new Set(['seed', 'separators']);
const FILE_OPTIONS = ['out', 'checkpoint'];

const { version } = createRequire(import.meta.url)('pincer/package.json') as { version: string };
const program = new Command('pincer').version(version).description('Simulate agents and teams.');

/** Whether the command has files to finish, and so goes on when a reader such as `head` has left. */
let writesFiles = false;
process.stdout.once('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') complain(`Could not print the results (${error.message}).`);
  if (!writesFiles) process.exit();
});
process.stdout.on('error', () => undefined);
// The work goes on when nobody reads its messages.
process.stderr.on('error', () => undefined);

const stalled = (): void => complain('The model awaits a promise that nothing will ever settle.');
process.once('beforeExit', stalled);

program.hook('preAction', (_, command) => {
  writesFiles = FILE_OPTIONS.some((name) => command.getOptionValue(name) !== undefined);
  // An empty value is most often a studyPage's variable that was never set.
  for (const option of command.options)
    if (command.getOptionValue(option.attributeName()) === '' && !MAY_BE_EMPTY.has(option.name()))
      fail(`--${option.name()} cannot be empty. Give it a value, or leave it out.`);
  if (command.args.includes('')) fail("A model's or a file's name cannot be empty.");
});

try {
  const called = process.argv[process.argv[2] === 'help' ? 3 : 2];
  for (const [name, description] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    if (name !== called) continue;
    const module = (await import(`./commands/${name}.js`)) as { define(command: Command): void };
    module.define(command);
    refuseRivals(command);
  }
  await program.parseAsync();
} catch (error) {
  complain(errorMessage(error));
}
process.off('beforeExit', stalled);

/** Refuses two values for an option that takes one, of which the first would be dropped. */
function refuseRivals(command: Command): void {
  command.commands.forEach(refuseRivals);
  for (const option of command.options.filter(({ required }) => required)) {
    let first: string | undefined;
    command.on(`option:${option.name()}`, (text: string) => {
      if (Array.isArray(command.getOptionValue(option.attributeName()))) return;
      if ((first ??= text) !== text)
        fail(`--${option.name()} is given twice, as "${first}" and "${text}". Keep one.`);
    });
  }
}

function complain(message: string): void {
  console.error(`pincer: ${message}`);
  process.exitCode = 1;
}
