// What the viewer's benchmark and its tests in Chromium both need.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { chromium } from 'playwright-core';
import { build } from 'vite';

const TYPES = { '.js': 'text/javascript', '.html': 'text/html', '': 'text/html' };

/** Debian's Chromium, or the one that `CHROMIUM` names. WebGL is drawn in software. */
export const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: ['--enable-unsafe-swiftshader'],
  });

/** Serves `files`, by path, on loopback. */
export async function servePage(files) {
  const server = createServer(({ url }, response) => {
    const body = files[url === '/' ? 'index.html' : url.slice(1)];
    response.writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(url)] ?? 'text/plain' });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, close };
}

/** The three.js game as Vite builds it, with three.js in a file of its own. */
export async function buildGame() {
  const groups = [{ name: 'three', test: /node_modules\/three\// }];
  const { output } = await build({
    root: 'examples/three-squad',
    configFile: false,
    logLevel: 'error',
    build: { write: false, rolldownOptions: { output: { codeSplitting: { groups } } } },
  });
  return Object.fromEntries(output.map((file) => [file.fileName, file.code ?? file.source]));
}
