import { existsSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { serve, serveGallery, type Exhibit, type Server } from '../../live/server/index.js';
import { loadSaved } from '../../live/server/saved.js';
import type { View } from '../../live/view.js';
import {
  exampleNames,
  importFile,
  loadModel,
  locateModel,
  locateScript,
  SCRIPT,
} from '../../node/load-model.js';
import { headerOf } from '../../experiments/checkpoint/file.js';
import { readText } from '../../node/read-text.js';
import { addReadingOptions, READING_KEYS, type ReadingOptions } from '../infer/reading.js';
import { exhibitOfTracks } from '../infer/viewing.js';
import { fail } from '../../base/errors.js';
import {
  jsonOption,
  paramsFrom,
  repeated,
  seedOption,
  setOption,
  wholeNumber,
} from '../options.js';

interface Options extends ReadingOptions {
  json?: boolean;
  port?: number;
  allowOrigin?: string[];
  seed?: string;
  set?: string[];
  view?: string;
  replay?: string;
  game?: number;
  paused?: boolean;
}

export function define(command: Command): void {
  command
    .argument(
      '[model]',
      "an example's name, a .ts or .js file, a saved run, tracks, or their library (default: the gallery)",
    )
    .argument('[tracks]', 'tracks to play with the beliefs of that library')
    .option('--port <n>', 'the port to listen on (default: a free one)', wholeNumber(0, 65535))
    .option('--view <file>', 'the view (default: NAME.view.ts, or view.ts beside model.ts)')
    .option('--replay <file>', 'a checkpoint, or games that the viewer saved')
    .option('--game <n>', 'which of those games (default: 1)', wholeNumber(1))
    .option('--paused', 'wait at tick 0')
    .option('--allow-origin <url>', 'a page of yours that may connect; may repeat', repeated);
  for (const option of [seedOption, setOption, jsonOption]) command.addOption(option());
  addReadingOptions(command);
  command.action(
    async (first: string | undefined, second: string | undefined, options: Options) => {
      const { url } = await (first !== undefined && (second !== undefined || isTracks(first))
        ? playTracks(second ?? first, second && first, options)
        : start(first, options));
      console.log(options.json ? JSON.stringify({ url }) : url);
      console.error('Open that address in a browser. Ctrl-C stops the viewer.');
    },
  );
}

/** Any text file that is no script and no saved run. */
function isTracks(name: string): boolean {
  if (/\.(csv|tsv|jsonl)$/i.test(name)) return true;
  if (SCRIPT.test(name) || !isFile(name) || headerOf(name)) return false;
  return /\.(txt|json|dat)$/i.test(name) && !readText(name).includes('"pincer-games"');
}

async function playTracks(
  path: string,
  library: string | undefined,
  options: Options,
): Promise<Server> {
  const { port, allowOrigin: origins, set, paused } = options;
  const stray = ['seed', 'view', 'replay', 'game'].find((option) => option in options);
  if (stray) fail(`--${stray} is for a model, and ${path} holds tracks. Leave it out.`);
  const { model, view } = await exhibitOfTracks(path, library, options);
  return serve(model, { view, port, origins, paused, params: paramsFrom(model, set) });
}

async function start(given: string | undefined, options: Options): Promise<Server> {
  const stray = READING_KEYS.find((option) => option in options);
  if (stray) fail(`--${stray} is for a file of tracks. Leave it out.`);
  const { port, allowOrigin: origins, seed, set, paused, game = 1 } = options;
  const isSaved =
    given !== undefined && !SCRIPT.test(given) && (extname(given) !== '' || isFile(given));
  if (isSaved && options.replay)
    fail(`${given} is no model's file. Name one saved run: pincer view MODEL --replay FILE`);
  const file = options.replay ?? (isSaved ? given : undefined);
  const saved = file === undefined ? undefined : loadSaved(file);
  if (saved && (seed ?? set) !== undefined)
    fail('A saved run has its own seed and parameters. Leave out --seed and --set.');
  if (!saved && options.game) fail('--game picks a game of a saved file. Give that with --replay.');
  const named = isSaved ? undefined : given;
  if (saved && !named && !exampleNames().includes(saved.model))
    fail(
      `${file} is a run of "${saved.model}". Name its file too: pincer view MODEL --replay ${file}`,
    );

  const reference = named ?? saved?.model;
  if (reference === undefined) {
    if ((seed ?? set ?? options.view ?? paused) !== undefined)
      fail('--seed, --set, --view and --paused need a model: pincer view MODEL');
    const exhibits = exampleNames().map((name) => [name, () => exhibit(name)] as const);
    return serveGallery(Object.fromEntries(exhibits), { port, origins });
  }
  const { model, view } = await exhibit(reference, options.view);
  const common = { view, port, origins, paused };
  if (!saved) return serve(model, { ...common, seed, params: paramsFrom(model, set) });
  if (saved.model !== model.name)
    fail(`${file} is a run of model "${saved.model}", not "${model.name}". Use that one.`);
  const replay =
    saved.games[game - 1] ?? fail(`${file} has no game ${game}, only ${saved.games.length}.`);
  return serve(model, { ...common, replay });
}

const isFile = (name: string): boolean =>
  !exampleNames().includes(name) && statSync(name, { throwIfNoEntry: false })?.isFile() === true;

async function exhibit(reference: string, viewFile?: string): Promise<Exhibit> {
  const model = await loadModel(reference);
  const { href } = locateModel(reference);
  const beside = [href.replace(SCRIPT, '.view$&'), href.replace(/\/model(\.\w+)$/, '/view$1')];
  const url = viewFile
    ? locateScript(viewFile)
    : beside.map((each) => new URL(each)).find((each) => each.href !== href && existsSync(each));
  if (!url) return { model };
  const { default: view } = (await importFile(url)) as { default?: Partial<View> };
  if (typeof view?.model !== 'string')
    fail(
      `${viewFile ?? fileURLToPath(url)} does not export a view. End it with: export default view(model, {…})`,
    );
  return { model, view: view as View };
}
