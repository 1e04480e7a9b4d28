import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server as HttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { WebSocketServer, type WebSocket } from 'ws';
import { fail, messageOf, whole } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import { nameList } from '../../base/options.js';
import { MAX_GAME_BYTES, type Request } from '../protocol/requests.js';
import type { Endpoint } from '../protocol/endpoint.js';
import { ASSETS, PAGE_FOLDER } from './assets.js';
import { guard } from './guard.js';

/** Where a server listens, and who may connect to it. */
export interface ServerOptions {
  /** The port to listen on. By default it is a free one, which for a model's file or a gallery is the same each time if it can be. */
  port?: number;
  /** Your own pages that may connect, such as `http://localhost:5173`. */
  origins?: readonly string[];
}

/** A server that is listening. */
export interface Server {
  /** The viewer's address, which `connect()` also takes. */
  readonly url: string;
  /** Disconnects the viewers. A run that was passed in goes on. */
  close(): Promise<void>;
}

/** What a server shows: one model or run, or the models of a gallery. */
export interface Content {
  readonly models: readonly string[];
  endpoint(model: string): Endpoint | Promise<Endpoint>;
  preview?(model: string): Promise<Uint8Array>;
  close(): void;
}

type Answer = [status: number, type: string, body: string | Uint8Array];

export const SERVER_KEYS = ['port', 'origins'];
const MAX_REQUEST_BYTES = 64 * 1024;
/** The WebSocket's code for a message that is too big. */
const TOO_BIG = 1009;
const MAX_VIEWERS = 64;

const HEADERS = {
  'Content-Security-Policy': "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};
/** A browser asks for the icon again whenever the page changes its address. */
const CACHED = { 'Cache-Control': 'max-age=86400' };

/**
 * Starts the server. With a `name` and no port, it tries the port that the name stands for. A server that is restarted
 * then has its old address, where open pages find it, and where the browser keeps their games.
 */
export async function startServer(
  content: Content,
  options: ServerOptions,
  name?: string,
): Promise<Server> {
  try {
    nameList(options.origins ?? [], '"origins"');
    const http = createServer();
    const sockets = route(http, content, guard(options.origins ?? []));
    const port = await (options.port === undefined && name !== undefined
      ? listen(http, portOf(name)).catch(() => listen(http, 0))
      : listen(http, whole(options.port ?? 0, 'The port', 0, 65535)));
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

/** Above the ports that browsers block, and below those that systems hand out. */
const portOf = (name: string): number =>
  20_000 + (parseInt(digest([process.cwd(), name]).slice(0, 8), 16) % 10_000);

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
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_GAME_BYTES });
  http.on('request', (request, response) => {
    const reason = refusal(request);
    void (reason ? Promise.resolve<Answer>([403, 'text/plain', reason]) : answer(request, content))
      .catch((error): Answer => [500, 'text/plain', messageOf(error)])
      .then(([status, type, body]) =>
        response
          .writeHead(status, {
            ...HEADERS,
            ...(type === 'image/svg+xml' && CACHED),
            'Content-Type': `${type}; charset=utf-8`,
          })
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
      .then(() => content.endpoint(targetOf(request).model))
      .then((endpoint) => {
        if (sockets.clients.size >= MAX_VIEWERS)
          return refuse('503 Service Unavailable', `At most ${MAX_VIEWERS} viewers can connect.`);
        sockets.handleUpgrade(request, stream, head, (socket) =>
          admit(socket, endpoint, targetOf(request).search),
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
  if (file) return [200, type, await readFile(join(PAGE_FOLDER, file))];
  if (path === '/models') {
    if (model) await content.endpoint(model); // The page shows why it does not load.
    return [200, 'application/json', JSON.stringify(content.models)];
  }
  if (path === '/preview' && content.preview)
    return [200, 'application/octet-stream', await content.preview(model)];
  return [404, 'text/plain', 'There is no such page.'];
}

function targetOf({ url = '' }: IncomingMessage): {
  path: string;
  model: string;
  search: URLSearchParams;
} {
  const [path, query] = url.split('?');
  const search = new URLSearchParams(query);
  return { path, model: search.get('model') ?? '', search };
}

function admit(socket: WebSocket, endpoint: Endpoint, search: URLSearchParams): void {
  const session = endpoint.join({
    rough: search.has('rough'),
    waits: search.has('wait'),
    send: (bytes) => socket.send(bytes),
    busy: () => socket.bufferedAmount > 0,
  });
  socket.on('message', (data: Buffer) => {
    const request = jsonIn(data);
    const holdsGame = request?.type === 'open' || request?.type === 'replay';
    if (holdsGame || data.length <= MAX_REQUEST_BYTES) session.receive(request);
    else socket.close(TOO_BIG);
  });
  socket.on('error', () => undefined); // `ws` closes the socket, with the code that says why.
  socket.on('close', () => session.leave());
}

/** What is not JSON gives nothing, which the session refuses with the rule. */
function jsonIn(data: Buffer): Partial<Request> | undefined {
  try {
    return JSON.parse(data.toString()) as Partial<Request>;
  } catch {
    return undefined;
  }
}
