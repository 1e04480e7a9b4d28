import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server as HttpServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { WebSocketServer, type WebSocket } from 'ws';
import { fail, messageOf, whole } from '../../base/errors.js';
import { nameList } from '../../base/options.js';
import { encode } from '../protocol/codec.js';
import type { Update } from '../protocol/protocol.js';
import type { LiveHub } from '../hub/live-hub.js';
import { guard } from './guard.js';

export interface ServerOptions {
  /** By default, any that is free. */
  port?: number;
  /** Your own pages that may connect, such as `http://localhost:5173`. */
  origins?: readonly string[];
}

export interface Server {
  readonly url: string;
  /** Disconnects the viewers. A run that was passed in goes on. */
  close(): Promise<void>;
}

/** What a server shows: one hub, or those of a gallery's models. */
interface Content {
  readonly models: readonly string[];
  hub(model: string): LiveHub | Promise<LiveHub>;
  preview?(model: string): Promise<Update[]>;
  close(): void;
}

type Answer = [status: number, type: string, body: string | Uint8Array];

export const SERVER_KEYS = ['port', 'origins'];
const MAX_REQUEST_BYTES = 64 * 1024;
const MAX_VIEWERS = 64;

/** The only files that are served. A request's path picks one of them, and never names a file. */
const ASSETS = new Map([
  ['/', ['index.html', 'text/html']],
  ['/viewer.js', ['viewer.js', 'text/javascript']],
  ['/viewer.css', ['viewer.css', 'text/css']],
  ['/icon.svg', ['icon.svg', 'image/svg+xml']],
]);
const FOLDER = join(
  createRequire(import.meta.url).resolve('pincer/package.json'),
  '../dist/viewer',
);
const HEADERS = {
  'Content-Security-Policy': "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

export async function openSite(content: Content, options: ServerOptions): Promise<Server> {
  try {
    nameList(options.origins ?? [], '"origins"');
    const http = createServer();
    const sockets = route(http, content, guard(options.origins ?? []));
    const port = await listen(http, whole(options.port ?? 0, 'The port', 0, 65535));
    const close = async (): Promise<void> => {
      content.close();
      for (const socket of sockets.clients) socket.terminate();
      http.closeAllConnections();
      await new Promise((resolve) => http.close(resolve));
    };
    return { url: `http://127.0.0.1:${port}/`, close };
  } catch (error) {
    content.close();
    throw error;
  }
}

async function listen(http: HttpServer, port: number): Promise<number> {
  await once(http.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${error.code})`;
    fail(`Port ${port} ${cause}. Choose another, or leave the port out to get a free one.`);
  });
  return (http.address() as AddressInfo).port;
}

function route(
  http: HttpServer,
  content: Content,
  refusal: ReturnType<typeof guard>,
): WebSocketServer {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });
  http.on('request', (request, response) => {
    const reason = refusal(request);
    void (reason ? Promise.resolve<Answer>([403, 'text/plain', reason]) : answer(request, content))
      .catch((error): Answer => [500, 'text/plain', messageOf(error)])
      .then(([status, type, body]) =>
        response
          .writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` })
          .end(body),
      );
  });
  http.on('upgrade', (request, stream, head) => {
    const refuse = (status: string, reason: string): void =>
      void stream.end(`HTTP/1.1 ${status}\r\nContent-Type: text/plain\r\n\r\n${reason}`, () =>
        stream.destroy(),
      );
    stream.on('error', () => stream.destroy());
    const reason = refusal(request);
    if (reason) return refuse('403 Forbidden', reason);
    void Promise.resolve()
      .then(() => content.hub(targetOf(request).model))
      .then((hub) => {
        if (sockets.clients.size >= MAX_VIEWERS)
          return refuse('503 Service Unavailable', `At most ${MAX_VIEWERS} viewers can connect.`);
        sockets.handleUpgrade(request, stream, head, (socket) =>
          admit(socket, hub, targetOf(request).rough),
        );
      })
      .catch((error) => refuse('404 Not Found', messageOf(error)));
  });
  return sockets;
}

async function answer(request: IncomingMessage, content: Content): Promise<Answer> {
  if (request.method !== 'GET' && request.method !== 'HEAD')
    return [405, 'text/plain', 'This server takes only GET.'];
  const { path, model } = targetOf(request);
  const [file, type] = ASSETS.get(path) ?? [];
  if (file) return [200, type, await readFile(join(FOLDER, file))];
  if (path === '/models') {
    if (model) await content.hub(model); // The page shows why it does not load.
    return [200, 'application/json', JSON.stringify(content.models)];
  }
  if (path === '/preview' && content.preview)
    return [200, 'application/octet-stream', encode(await content.preview(model), { rough: true })];
  return [404, 'text/plain', 'There is no such page.'];
}

function targetOf({ url = '' }: IncomingMessage): { path: string; model: string; rough: boolean } {
  const [path, query] = url.split('?');
  const search = new URLSearchParams(query);
  return { path, model: search.get('model') ?? '', rough: search.has('rough') };
}

function admit(socket: WebSocket, hub: LiveHub, rough: boolean): void {
  const session = hub.join({
    rough,
    send: (update) => socket.send(encode(update, { rough: rough && update.status.playing })),
    busy: () => socket.bufferedAmount > 0,
  });
  socket.on('message', (data: Buffer) => {
    try {
      session.receive(JSON.parse(data.toString()));
    } catch {
      session.receive(undefined);
    }
  });
  socket.on('error', () => undefined); // `ws` closes the socket, with the code that says why.
  socket.on('close', () => hub.leave(session));
}
