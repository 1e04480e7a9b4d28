import type { Commands } from '../streams/run/model.js';
import { checkKeys } from '../base/errors.js';
import type { Port } from './protocol/endpoint.js';
import type { ViewerSession } from './hub/session/viewer-session.js';
import { LiveHub } from './hub/live-hub.js';
import { LIVE_KEYS, type LiveOptions, type Watchable } from './hub/options.js';

/**
 * Runs a model in this worker, for the page that calls `connect(worker)`. With the option
 * `channel`, it listens on that port in place of the worker's own scope.
 *
 * @example expose(flocking, { seed: 7 })
 */
export function expose<P, M extends string, C extends Commands>(
  subject: Watchable<P, M, C>,
  options: LiveOptions<NoInfer<P>> & { channel?: Port } = {},
): { close(): void } {
  checkKeys(options, [...LIVE_KEYS, 'channel'], 'expose()');
  const port: Port = options.channel ?? globalThis;
  const hub = new LiveHub(subject, options);
  let session: ViewerSession | undefined;
  const listen = (event: Event): void => {
    const { data } = event as MessageEvent<unknown>;
    if (data !== 'join' && data !== 'leave') return session?.receive(data);
    session?.leave();
    session =
      data === 'join' ? hub.join({ send: (update) => port.postMessage(update) }) : undefined;
  };
  port.addEventListener('message', listen);
  port.start?.();
  return {
    close: () => {
      port.removeEventListener('message', listen);
      hub.close();
    },
  };
}
