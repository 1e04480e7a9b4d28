#!/usr/bin/env node
// The engine is imported only once a command is called, so that `pincer --help` starts quickly.
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { COMMANDS, type CommandModule } from './commands/index.js';

/** A command that has one of these goes on to finish its files when a reader such as `head` has left. */
const FILE_OPTIONS = ['out', 'checkpoint'];

/** Jobs of `pincer infer` that people try as commands, with their arguments. */
const INFER_JOBS: Record<string, string> = {
  learn: '--learn TRACKS --out LIBRARY',
  evaluate: '--evaluate TRACKS',
  group: '--group TRACKS',
};

const { version } = createRequire(import.meta.url)('pincer/package.json') as { version: string };
const program = new Command('pincer')
  .description('Simulate agents and teams.')
  .version(version, '-V, --version', 'print the version')
  .helpOption('-h, --help', 'print this help')
  .commandsGroup('Help:')
  .helpCommand('help [command]', 'print the options of a command')
  // Each description states its own default and choices, all in one form.
  .configureHelp({ optionDescription: ({ description }) => description });

process.stdout.once('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') complain(`Could not print the results (${error.message}).`);
  if (!program.commands.some(writesFiles)) process.exit();
});
process.stdout.on('error', () => undefined);
// The work goes on when nobody reads its messages.
process.stderr.on('error', () => undefined);

const stalled = (): void => complain('The model awaits a promise that nothing will ever settle.');
process.once('beforeExit', stalled);

try {
  const called = process.argv[process.argv[2] === 'help' ? 3 : 2];
  for (const [heading, commands] of Object.entries(COMMANDS))
    for (const [name, [summary, example]] of Object.entries(commands)) {
      const command = program.command(name).description(summary).helpGroup(heading);
      command.addHelpText('after', `\nExample:\n  pincer ${name} ${example}`);
      if (name === called) await load(command);
    }
  if (Object.hasOwn(INFER_JOBS, called))
    complain(`There is no command "${called}". Use: pincer infer ${INFER_JOBS[called]}`);
  else await program.parseAsync();
} catch (error) {
  const { errorMessage } = await import('./error-message.js');
  complain(errorMessage(error));
}
process.off('beforeExit', stalled);

async function load(command: Command): Promise<void> {
  const [module, { refuseEmptyValues, refuseRepeats }] = await Promise.all([
    import(`./commands/${command.name()}.js`) as Promise<CommandModule>,
    import('./guards.js'),
  ]);
  module.define(command);
  refuseEmptyValues(command);
  refuseRepeats(command);
}

function writesFiles(command: Command): boolean {
  return FILE_OPTIONS.some((name) => command.getOptionValue(name) !== undefined);
}

function complain(message: string): void {
  console.error(`pincer: ${message}`);
  process.exitCode = 1;
}
