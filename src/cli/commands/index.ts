/**
 * The commands of `pincer`. To add one, list it here, and write NAME.ts beside list.ts, which is the
 * shortest. That file exports `define(command)`, and is loaded only when its command is called.
 *
 * Help reads alike everywhere. A switch is described by a verb, and an option with a value by what
 * the value is. Then come "(default: …)" and "; may repeat". Shared options are in ../options.ts.
 */
import type { Command } from 'commander';

/** What the file of a command exports. */
export interface CommandModule {
  /** Adds the arguments, the options and the action. */
  define(command: Command): void;
}

/** Under each heading of `pincer --help`, each command's summary and the arguments of an example. */
export const COMMANDS: Record<string, Record<string, [summary: string, example: string]>> = {
  'Models:': {
    list: ["list the examples, or one model's parameters", 'epidemic'],
    run: ['run a model, and print its metrics', 'epidemic --seed 7 --out epidemic.csv'],
    view: ['watch, inspect and play a model in a browser', 'epidemic --paused'],
    export: ['write the viewer and a model as a static site', 'epidemic --out site'],
    env: ["let another program control a model's agents", 'hunt.ts'],
  },
  'Studies:': {
    sweep: [
      'run every combination of some parameters',
      'epidemic --vary beta=0.2..0.6:0.1 --runs 20',
    ],
    sensitivity: [
      'find which parameters matter to a metric',
      'epidemic --range beta=0.3..1 --metric attackRate',
    ],
    calibrate: [
      'fit parameters to observed series or totals',
      'epidemic --range beta=0.1..1 --target cases.csv',
    ],
    search: ['find strategies for a team, by self-play', 'paintball --team blue --score won'],
    worker: ["take a study's runs from a queue", 'epidemic --redis redis://localhost:6379'],
  },
  'Files:': {
    infer: ['learn and recognise strategies in tracks', '--learn matches.csv --out library.json'],
    ioda: ['check the files of a NetLogo IODA model', 'check matrix.txt interactions.txt'],
  },
};
