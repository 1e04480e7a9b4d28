import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { poll } from './browser-support.js';

const TYPES = {
  '.js': 'text/javascript',
  '.html': 'text/html',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};
const STRICT =
  "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'";
const SUBFOLDER = '/papers/my%20supplement/';

/** Serves `folder` as a web host would, in a subfolder and under a strict policy. It gives the address. */
export async function webHost(folder) {
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, 'http://host');
    const name = decodeURIComponent(pathname.slice(SUBFOLDER.length)) || 'index.html';
    const body =
      pathname.startsWith(SUBFOLDER) && (await readFile(join(folder, name)).catch(() => false));
    const type = TYPES[extname(name)] ?? 'application/octet-stream';
    response.writeHead(body ? 200 : 404, {
      'Content-Type': type,
      'Content-Security-Policy': STRICT,
    });
    response.end(body || undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}${SUBFOLDER}`;
}

/** What the tests do on a page of Playwright's. */
export function driving(page) {
  const text = (selector) => () => page.locator(selector).first().textContent();
  const tick = async () =>
    Number(await page.locator('.world canvas[data-tick]').first().getAttribute('data-tick'));
  return {
    page,
    text,
    tick,
    click: (name) => page.getByRole('button', { name, exact: true }).first().click(),
    shows: (selector, expected) => poll(text(selector)).toMatch(expected),
    flatOut: () => page.getByLabel('Speed', { exact: true }).selectOption('Infinity'),
    at: (expected) => poll(tick).toBe(expected),
    async saved() {
      const save = page.getByRole('button', { name: 'Save replay' }).click();
      const [file] = await Promise.all([page.waitForEvent('download'), save]);
      return JSON.parse(await readFile(await file.path(), 'utf8')).games[0];
    },
  };
}
