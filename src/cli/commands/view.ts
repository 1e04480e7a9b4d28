import type { Command } from 'commander';
import { fail } from '../../base/errors.js';
import { headerOf } from '../../experiments/checkpoint/file.js';
import { serve, serveGallery, type Server } from '../../live/server/index.js';
import { serveFile } from '../../live/server/serve.js';
import { SCRIPT } from '../../node/load-model.js';
import { readText } from '../../node/read-text.js';
import { POSSIBLE_TRACK_FILE, TRACK_FILE } from '../../strategy/tracks/formats/index.js';
import { addReadingOptions, READING_KEYS, type ReadingOptions } from '../infer/reading.js';
import { modelOfTracks } from '../infer/viewing.js';
import { paramsFrom, repeated, wholeNumber } from '../options.js';
import {
  addViewerOptions,
  exampleFiles,
  firstRunOf,
  isFile,
  type ViewerFlags,
} from '../viewer-options.js';

interface ViewFlags extends ReadingOptions, ViewerFlags {
  port?: number;
  allowOrigin?: string[];
}

export function define(command: Command): void {
  command
    .argument(
      '[model]',
      "an example's name, a .ts or .js file, a saved run, tracks, or their library (default: the gallery)",
    )
    .argument('[tracks]', 'tracks to play with the beliefs of that library');
  addViewerOptions(command)
    .optionsGroup('Server:')
    .option('--port <n>', 'the port to listen on (default: a free one)', wholeNumber(0, 65535))
    .option('--allow-origin <url>', 'a page of yours that may connect; may repeat', repeated);
  addReadingOptions(command);
  command.action(
    async (first: string | undefined, second: string | undefined, options: ViewFlags) => {
      const { url } = await (first !== undefined && (second !== undefined || isTracks(first))
        ? playTracks(second ?? first, second && first, options)
        : start(first, options));
      console.log(options.json ? JSON.stringify({ url }) : url);
      console.error('Open that address in a browser. Ctrl-C stops the viewer.');
    },
  );
}

/** Whether a file holds tracks. Where its extension leaves a doubt, it does unless it is a saved run. */
function isTracks(name: string): boolean {
  if (TRACK_FILE.test(name)) return true;
  if (SCRIPT.test(name) || !isFile(name) || headerOf(name)) return false;
  return POSSIBLE_TRACK_FILE.test(name) && !readText(name).includes('"pincer-games"');
}

async function playTracks(
  path: string,
  library: string | undefined,
  options: ViewFlags,
): Promise<Server> {
  const { port, allowOrigin: origins, set, paused } = options;
  const stray = ['seed', 'view', 'replay', 'game'].find((option) => option in options);
  if (stray) fail(`--${stray} is for a model, and ${path} holds tracks. Leave it out.`);
  const { model, view } = await modelOfTracks(path, library, options);
  return serve(model, { view, port, origins, paused, params: paramsFrom(model, set) });
}

async function start(given: string | undefined, options: ViewFlags): Promise<Server> {
  const stray = READING_KEYS.find((option) => option in options);
  if (stray) fail(`--${stray} is for a file of tracks. Leave it out.`);
  const { port, allowOrigin: origins } = options;
  const firstRun = firstRunOf(given, options, 'view');
  return firstRun
    ? serveFile(firstRun.files, firstRun.launch, { port, origins })
    : serveGallery(exampleFiles(), { port, origins });
}
