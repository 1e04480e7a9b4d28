import { LiveHub } from '../hub/live-hub.js';
import type { LiveOptions, Watchable } from '../hub/options.js';
import { encodeFor } from '../protocol/codec.js';
import type { Endpoint } from '../protocol/endpoint.js';
import { temporaryFile } from './temporary-file.js';

/** A model or a run that is given as an object, and so stays in the server's thread. */
export function hubEndpoint(subject: Watchable, options: LiveOptions): Endpoint {
  const hub = new LiveHub(subject, options, { platform: { openStore: temporaryFile } });
  return {
    join: (channel) =>
      hub.join({ ...channel, send: (update) => channel.send(encodeFor(update, channel.rough)) }),
    close: () => hub.close(),
  };
}
