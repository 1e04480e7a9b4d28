import { fileURLToPath } from 'node:url';
import { checkKeys, fail } from '../../base/errors.js';
import { locateScript } from '../../node/load-model.js';
import type { Commands } from '../../streams/run/model.js';
import { LIVE_KEYS, type LiveOptions, type Watchable } from '../hub/options.js';
import type { Launch } from '../thread/messages.js';
import type { Endpoint } from '../protocol/endpoint.js';
import type { ModelFiles } from './model-files.js';
import { fileEndpoint } from './file-endpoint.js';
import { hubEndpoint } from './hub-endpoint.js';
import {
  startServer,
  SERVER_KEYS,
  type Content,
  type Server,
  type ServerOptions,
} from './http-server.js';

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
  if (!(subject instanceof URL)) return startServer(only(hubEndpoint(subject, options)), options);
  const { port, origins, view, ...launch } = options;
  if (view) fail("A model's file takes its view from the file beside it. Leave out view.");
  const model = locateScript(fileURLToPath(subject)).href;
  return serveFile({ model }, launch, { port, origins });
}

/** Serves a model from its files, in a thread of its own. */
export async function serveFile(
  files: ModelFiles,
  launch: Launch,
  options: ServerOptions,
): Promise<Server> {
  return startServer(only(await fileEndpoint(files, launch)), options, files.model);
}

const only = (endpoint: Endpoint): Content => ({
  models: [],
  endpoint: () => endpoint,
  close: () => endpoint.close(),
});
