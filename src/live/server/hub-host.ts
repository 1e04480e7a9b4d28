import type { LiveHub } from '../hub/live-hub.js';
import { encodeFor } from '../protocol/codec.js';
import type { Host } from '../thread/supervisor.js';

/** A model or a run that is given as an object, and so stays in the server's thread. */
export const hostHub = (hub: LiveHub): Host => ({
  join: (link) => hub.join({ ...link, send: (update) => link.send(encodeFor(update, link.rough)) }),
  close: () => hub.close(),
});
