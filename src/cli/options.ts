/** What the commands' options have in common. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { fail } from '../base/errors.js';
import { inFile } from '../base/files/file-error.js';
import { mapValues } from '../base/map-values.js';
import { readText } from '../node/read-text.js';
import { loadPlaybook } from '../strategy/saved-playbook.js';
import type { Model } from '../streams/run/model.js';
import { TEAM_PARAM } from '../streams/run/team-params.js';

/** A parser for an option that takes a whole number. */
export const wholeNumber =
  (min: number, max = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    // In much of the world, 5.000 is five thousand.
    const value = /^\s*$|^\s*[1-9]\d{0,2}\.000\s*$/.test(text) ? NaN : Number(text);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    const range = max < Number.MAX_SAFE_INTEGER ? `from ${min} to ${max}` : `of ${min} or more`;
    throw new InvalidArgumentError(`Give a whole number ${range}, in plain digits.`);
  };

/** A parser for an option that takes a number above 0. */
export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number above 0, such as 2.5.');
}

/** A parser for an option that may repeat. */
export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** A parser for an option that takes names with commas between, and may repeat. */
export const commaList = (text: string, earlier: string[] | boolean = []): string[] => [
  ...(Array.isArray(earlier) ? earlier : []),
  ...text.split(',').map((name) => name.trim()),
];

/** The help of the argument that names a model. */
export const MODEL_HELP = "an example's name, or a .ts or .js file";

export const jsonOption = (): Option => new Option('--json', 'print one JSON object a line');

export const runsOption = (): Option =>
  new Option('--runs <n>', 'the replications, each with a seed of its own (default: 1)').argParser(
    wholeNumber(1),
  );

export const workersOption = (): Option =>
  new Option('--workers <n>', 'the number of threads (default: one for each core)').argParser(
    wholeNumber(1),
  );

/** Adds what every command that runs a model begins with. The viewer takes no `ticks`. */
export function addModelOptions(command: Command, { ticks = true } = {}): Command {
  command
    .option('--set <name=value>', 'a parameter of the model; may repeat', repeated)
    .option('--seed <text>', 'the seed (default: a new one)');
  if (ticks)
    command.option(
      '--ticks <n>',
      "the tick to stop at (default: the model's own end)",
      wholeNumber(0),
    );
  return command.addOption(jsonOption());
}

/** Splits `NAME=VALUE`. */
export function assignment(text: string, option: string): [name: string, value: string] {
  const sign = text.indexOf('=');
  if (sign < 1) fail(`${option} takes NAME=VALUE, not "${text}".`);
  return [text.slice(0, sign).trim(), text.slice(sign + 1)];
}

/** The text that the `--set` options give to each parameter. */
export function textsFrom(settings: readonly string[] = []): Record<string, string> {
  const texts = new Map<string, string>();
  for (const [name, text] of settings.map((setting) => assignment(setting, '--set'))) {
    if ((texts.get(name) ?? text) !== text)
      fail(`--set gives "${name}" twice, as "${texts.get(name)}" and "${text}". Keep one.`);
    texts.set(name, text);
  }
  return mapValues(Object.fromEntries(texts), (text, name) =>
    name.startsWith(TEAM_PARAM) && /\.json$/i.test(text) ? playbookIn(text) : text,
  );
}

/** A team may be given the file of a playbook, which stands for its contents. */
function playbookIn(file: string): string {
  const text = readText(file);
  return JSON.stringify(inFile(file, () => loadPlaybook(text)));
}

/** The parameters that the `--set` options give. */
export const paramsFrom = (model: Model, settings?: readonly string[]): Record<string, unknown> =>
  mapValues(textsFrom(settings), (text, name) => model.parse(name, text));

/** The numbers in a text, with commas between. A part that is blank, or is no number, gives NaN. */
export const numbersIn = (text: string): number[] =>
  text.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
