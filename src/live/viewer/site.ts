/** Where the page's models run: in the server that it came from, or if it was exported, in a worker. */
import { Observable } from 'rxjs';
import { socketChannel, type ClientChannel } from '../client.js';
import { decode } from '../protocol/codec.js';
import type { Update } from '../protocol/protocol.js';
import {
  ONLY_MODEL,
  previewPath,
  SITE_META,
  workerPath,
  type ExportedSite,
} from '../thread/exported-site.js';
import type { FromThread, Spawn } from '../thread/messages.js';
import { Supervisor } from '../thread/supervisor.js';

const meta = document.querySelector<HTMLMetaElement>(`meta[name="${SITE_META}"]`);
const exported = meta && (JSON.parse(decodeURIComponent(meta.content)) as ExportedSite);

/** The models of the gallery, if this is one. It throws if `chosen` cannot be shown. */
export async function modelsOfSite(chosen: string): Promise<readonly string[]> {
  if (!exported)
    return (await get(`models?${new URLSearchParams({ model: chosen })}`)).json() as Promise<
      string[]
    >;
  const { models } = exported;
  if (chosen && models.length > 0 && !models.includes(chosen))
    throw new Error(`There is no model "${chosen}" in this gallery.`);
  return models;
}

/** The first few seconds of a gallery's model. */
export async function fetchPreview(model: string): Promise<Update[]> {
  const path = exported ? previewPath(model) : `preview?${new URLSearchParams({ model })}`;
  return decode(await (await get(path)).arrayBuffer());
}

/** The way to a model, which sends nothing until it is told what to `open`. */
export function channelTo(
  model: string,
  events: { onOpen: () => void; onClose: () => void },
): ClientChannel {
  if (!exported) {
    const query = new URLSearchParams({ model, rough: '', wait: '' });
    return socketChannel(new URL(`/?${query}`, location.href), events);
  }
  const path = workerPath(exported.models.length > 0 ? model : ONLY_MODEL);
  const supervisor = new Supervisor(workerAt(path), exported.launch);
  let session: ReturnType<Supervisor['join']>;
  return {
    update$: new Observable((subscriber) => {
      session = supervisor.join({
        waits: true,
        send: ({ buffer }) => subscriber.next(decode(buffer)),
      });
      queueMicrotask(events.onOpen);
      return () => supervisor.close();
    }),
    post: (request) => session.receive(request),
  };
}

const workerAt =
  (path: string): Spawn =>
  (listen) => {
    const worker = new Worker(path, { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<FromThread>) => listen(data);
    worker.onerror = (event) => {
      event.preventDefault();
      listen({ type: 'failed', failure: { message: event.message ?? `${path} did not load.` } });
    };
    return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
  };

async function get(path: string): Promise<Response> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(await response.text());
  return response;
}
