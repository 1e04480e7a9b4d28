import { fileURLToPath } from 'node:url';
import { checkKeys, fail } from '../../base/errors.js';
import { locateScript } from '../../node/load-model.js';
import type { Commands } from '../../streams/run/model.js';
import { LIVE_KEYS, LiveHub, type LiveOptions, type Watchable } from '../hub/live-hub.js';
import type { Launch } from '../thread/messages.js';
import type { Host } from '../thread/supervisor.js';
import type { ModelFiles } from './exhibit.js';
import { hostFile } from './file-host.js';
import { hostHub } from './hub-host.js';
import { openSite, SERVER_KEYS, type Content, type Server, type ServerOptions } from './site.js';

/**
 * Serves the viewer, and the frames that it or any other client draws, on this machine only. Given
 * the address of a model's file, it runs the model in a thread of its own, and again after each edit.
 *
 * @example console.log((await serve(run(flocking).play())).url)
 */
export async function serve<P, M extends string, C extends Commands>(
  subject: Watchable<P, M, C> | URL,
  options: ServerOptions & LiveOptions<NoInfer<P>> = {},
): Promise<Server> {
  checkKeys(options, [...LIVE_KEYS, ...SERVER_KEYS], 'serve()');
  if (!(subject instanceof URL))
    return openSite(only(hostHub(new LiveHub(subject, options))), options);
  const { port, origins, view, ...launch } = options;
  if (view) fail("A model's file takes its view from the file beside it. Leave out view.");
  const model = locateScript(fileURLToPath(subject)).href;
  return serveFile({ model }, launch, { port, origins });
}

export async function serveFile(
  files: ModelFiles,
  launch: Launch,
  options: ServerOptions,
): Promise<Server> {
  return openSite(only(await hostFile(files, launch)), options, files.model);
}

const only = (host: Host): Content => ({ models: [], host: () => host, close: () => host.close() });
