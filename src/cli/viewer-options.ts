/** What `view` and `export` have in common: the model to show, and the run to start with. */
import { statSync } from 'node:fs';
import { extname } from 'node:path';
import type { Command } from 'commander';
import { fail } from '../base/errors.js';
import type { ModelFiles } from '../live/server/model-files.js';
import { loadSaved } from '../live/server/saved.js';
import type { Launch } from '../live/thread/messages.js';
import { exampleNames, locateModel, locateScript, SCRIPT } from '../node/load-model.js';
import { addModelOptions, textsFrom, wholeNumber } from './options.js';

/** The flags that `view` and `export` share. */
export interface ViewerFlags {
  json?: boolean;
  seed?: string;
  set?: string[];
  view?: string;
  replay?: string;
  game?: number;
  paused?: boolean;
}

/** Adds the options of `ViewerFlags`. */
export function addViewerOptions(command: Command): Command {
  return addModelOptions(command, { ticks: false })
    .optionsGroup('Viewer:')
    .option('--view <file>', "the model's view (default: NAME.view.ts, or view.ts beside model.ts)")
    .option('--replay <file>', 'a saved run to repeat')
    .option('--game <n>', 'the game in that file (default: 1)', wholeNumber(1))
    .option('--paused', 'wait at tick 0');
}

/**
 * The model and the run that the viewer starts with. `given` names a model or a saved run. With
 * neither, there is none, and the gallery is shown.
 */
export function firstRunOf(
  given: string | undefined,
  options: ViewerFlags,
  command: string,
): { files: ModelFiles; launch: Launch } | undefined {
  const { seed, set, paused, game = 1 } = options;
  const usage = `pincer ${command} MODEL`;
  const isSaved =
    given !== undefined && !SCRIPT.test(given) && (extname(given) !== '' || isFile(given));
  if (isSaved && options.replay)
    fail(`${given} is no model's file. Name one saved run: ${usage} --replay FILE`);
  const file = options.replay ?? (isSaved ? given : undefined);
  const saved = file === undefined ? undefined : { file, ...loadSaved(file) };
  if (saved && (seed ?? set) !== undefined)
    fail('A saved run has its own seed and parameters. Leave out --seed and --set.');
  if (!saved && options.game) fail('--game picks a game of a saved file. Give that with --replay.');
  const named = isSaved ? undefined : given;
  if (saved && !named && !exampleNames().includes(saved.model))
    fail(`${file} is a run of "${saved.model}". Name its file too: ${usage} --replay ${file}`);

  const reference = named ?? saved?.model;
  if (reference === undefined) {
    if ((seed ?? set ?? options.view ?? paused) === undefined) return undefined;
    fail(`--seed, --set, --view and --paused need a model: ${usage}`);
  }
  const view = options.view === undefined ? undefined : locateScript(options.view).href;
  const files = { model: locateModel(reference).href, view };
  if (!saved) return { files, launch: { paused, seed, params: textsFrom(set) } };
  const replay =
    saved.games[game - 1] ?? fail(`${file} has no game ${game}, only ${saved.games.length}.`);
  return { files, launch: { paused, replay, savedAs: { file: saved.file, model: saved.model } } };
}

/** The file of each example, by its name. */
export const exampleFiles = (): Record<string, URL> =>
  Object.fromEntries(exampleNames().map((name) => [name, locateModel(name)]));

/** Whether `name` is a file, and is not also the name of an example. */
export const isFile = (name: string): boolean =>
  !exampleNames().includes(name) && statSync(name, { throwIfNoEntry: false })?.isFile() === true;
