#!/usr/bin/env node
import { createRequire } from 'node:module';
import { isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { SimulationError } from '../streams/engine.js';
import { PincerError } from '../world/errors.js';

/** Each is defined by `commands/NAME.ts`, which loads only when it is called. */
const COMMANDS = {
  list: 'list the examples and their parameters',
  run: 'run a model, and print a summary',
  view: 'watch, question and play a model in a browser',
  sweep: 'run every combination of some parameters',
  worker: "take a sweep's runs from a queue",
  env: 'let another program control agents, over standard streams',
  infer: 'infer the strategy of a recorded team',
  ioda: 'check IODA matrix and interactions files',
};

const { version } = createRequire(import.meta.url)('pincer/package.json') as { version: string };
const program = new Command('pincer').version(version).description('Simulate agents and teams.');

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  const called = process.argv[process.argv[2] === 'help' ? 3 : 2];
  for (const [name, description] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    if (name !== called) continue;
    const module = (await import(`./commands/${name}.js`)) as { define(command: Command): void };
    module.define(command);
  }
  await program.parseAsync();
} catch (error) {
  console.error(`pincer: ${report(error)}`);
  process.exitCode = 1;
}

/** Bad input gets its message alone. A stack trace is for what the user's own code threw. */
function report(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = error instanceof SimulationError ? error.cause : error;
  const ofInput =
    cause instanceof Error && ('syscall' in cause || 'errors' in cause || 'url' in cause);
  if (cause instanceof PincerError) return error.message + placeInModel(cause);
  if (ofInput || !(cause instanceof Error)) return error.message;
  return cause === error ? String(error.stack) : `${error.message}\n${String(cause.stack)}`;
}

/** The line of the user's own files that made a refused call, if one did. */
function placeInModel({ stack = '' }: Error): string {
  const own = fileURLToPath(new URL('../..', import.meta.url));
  const places = [...stack.matchAll(/\n +at (?:.*\()?(.*?:\d+:\d+)/g)].map(([, place]) =>
    place.startsWith('file:') ? fileURLToPath(place) : place,
  );
  const place = places.find(
    (it) => isAbsolute(it) && !it.includes(own) && !it.includes('node_modules'),
  );
  return place ? `\n  in ${relative('.', place)}` : '';
}
