import type { Commands } from '../../streams/run/model.js';
import { checkKeys } from '../../base/errors.js';
import { LIVE_KEYS, LiveHub, type LiveOptions, type Watchable } from '../hub/live-hub.js';
import { openSite, SERVER_KEYS, type Server, type ServerOptions } from './site.js';

/**
 * Serves the viewer, and the frames that it or any other client draws, on this machine only.
 *
 * @example console.log((await serve(run(flocking).play())).url)
 */
export async function serve<P, M extends string, C extends Commands>(
  subject: Watchable<P, M, C>,
  options: ServerOptions & LiveOptions<NoInfer<P>> = {},
): Promise<Server> {
  checkKeys(options, [...LIVE_KEYS, ...SERVER_KEYS], 'serve()');
  const hub = new LiveHub(subject, options);
  return openSite({ models: [], hub: () => hub, close: () => hub.close() }, options);
}
