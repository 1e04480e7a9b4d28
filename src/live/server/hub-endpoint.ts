import type { LiveHub } from '../hub/live-hub.js';
import { encodeFor } from '../protocol/codec.js';
import type { Endpoint } from '../thread/supervisor.js';

/** A model or a run that is given as an object, and so stays in the server's thread. */
export const hubEndpoint = (hub: LiveHub): Endpoint => ({
  join: (channel) =>
    hub.join({ ...channel, send: (update) => channel.send(encodeFor(update, channel.rough)) }),
  close: () => hub.close(),
});
