import { interval } from 'rxjs';
import { fail } from '../../base/errors.js';
import { LiveHub } from '../hub/live-hub.js';
import type { ModelWithView } from '../hub/options.js';
import { failureOf } from '../hub/run/failure.js';
import type { Platform } from '../hub/run/platform.js';
import { accepted, parsed } from '../hub/run/params.js';
import type { ViewerSession } from '../hub/session/viewer-session.js';
import { encodeFor } from '../protocol/codec.js';
import type { Port } from '../protocol/endpoint.js';
import { HEARTBEAT_MS, type FromThread, type Launch, type ToThread } from './messages.js';
import { previewOf } from './preview.js';

type Scope = Pick<Port, 'addEventListener'> & {
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
};

/** The whole life of a thread that runs one model for a `Supervisor`. */
export function runThread(
  scope: Scope,
  load: () => ModelWithView | Promise<ModelWithView>,
  platform: Platform = {},
): void {
  const post = (message: FromThread): void =>
    scope.postMessage(message, 'bytes' in message ? [message.bytes.buffer] : []);
  const sessions = new Map<number, ViewerSession>();
  let hub: LiveHub;

  const handle = async (message: ToThread): Promise<void> => {
    switch (message.type) {
      case 'preview':
        return post({ type: 'preview', bytes: previewOf(await load()) });
      case 'launch':
        hub = hubOf(await load(), message.launch, platform);
        interval(HEARTBEAT_MS).subscribe(() => post({ type: 'heartbeat' }));
        return post({ type: 'ready' });
      case 'join': {
        const { viewer, rough, waits } = message;
        const session = hub.join({
          rough,
          waits,
          send: (update) => {
            const { status, bookmark } = update;
            post({ type: 'update', viewer, bytes: encodeFor(update, rough), status, bookmark });
          },
        });
        return void sessions.set(viewer, session);
      }
      case 'request':
        return sessions.get(message.viewer)?.receive(message.request);
      case 'leave':
        sessions.get(message.viewer)?.leave();
        return void sessions.delete(message.viewer);
      case 'outdated':
        hub.loadFailure = message.failure;
        for (const session of sessions.values()) session.receive({ type: 'pause' });
    }
  };
  scope.addEventListener('message', (event) => {
    handle((event as MessageEvent<ToThread>).data).catch((error) =>
      post({ type: 'failed', failure: failureOf(error, platform.locate) }),
    );
  });
  post({ type: 'started' });
}

/** The hub that a launch asks for. It throws if the launch does not suit the model. */
export function hubOf(
  { model, view }: ModelWithView,
  launch: Launch,
  platform: Platform = {},
): LiveHub {
  const { savedAs, bookmark, params: given, ...options } = launch;
  if (savedAs && savedAs.model !== model.name)
    fail(
      `${savedAs.file} is a run of model "${savedAs.model}", not "${model.name}". Use that one.`,
    );
  // An edit may have removed a parameter that the first run was given.
  const params = given && (bookmark ? accepted(model, given, () => {}) : parsed(model, given));
  return new LiveHub(model, { ...options, view, params }, { bookmark, platform });
}
