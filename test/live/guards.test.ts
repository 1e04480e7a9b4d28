import { once } from 'node:events';
import { request } from 'node:http';
import { run } from 'pincer';
import { serve } from 'pincer/server';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { drift, eventually, served, watch } from './support.js';

async function statusOf(url, options) {
  const [response] = await once(request(url, { agent: false, ...options }).end(), 'response');
  response.resume();
  return response.statusCode;
}

const handshake = (url, options = {}) =>
  once(new WebSocket(url, options), 'open').then(
    () => 'open',
    ({ message }) => message,
  );

test('it listens on loopback, and answers only to loopback names', async () => {
  const { url } = await served(drift);
  const { hostname, port } = new URL(url);
  expect(hostname).toBe('127.0.0.1');
  expect(await statusOf(url, { headers: { host: `localhost:${port}` } })).toBe(200);
  for (const host of ['example.test', `localhost.example.test:${port}`, `127.0.0.1.example.test`]) {
    expect(await statusOf(url, { headers: { host } })).toBe(403);
    expect(await handshake(url, { headers: { host } })).toMatch('403');
  }
});

test('another page connects only if its origin was named', async () => {
  const { url } = await served(drift, { origins: ['http://localhost:5173/'] });
  for (const origin of ['https://example.test', 'http://localhost:5174', 'null']) {
    expect(await statusOf(url, { headers: { origin } })).toBe(403);
    expect(await handshake(url, { origin })).toMatch('403');
  }
  for (const origin of ['http://localhost:5173', new URL(url).origin])
    expect(await handshake(url, { origin })).toBe('open');
  await expect(serve(drift, { origins: ['localhost:5173'] })).rejects.toThrow('is not an origin');
});

test('it serves its own assets, and no other file', async () => {
  const { url } = await served(drift);
  for (const path of ['/', '/viewer.js', '/viewer.css', '/icon.svg'])
    expect(await statusOf(url, { path })).toBe(200);
  for (const path of ['/../../package.json', '/%2e%2e/src/index.js', '/LICENSES.txt', '//', '/%'])
    expect(await statusOf(url, { path })).toBe(404);
  expect(await statusOf(url, { method: 'POST' })).toBe(405);
  expect((await fetch(url)).headers.get('content-security-policy')).toMatch("default-src 'self'");
});

test('a port in use, and other bad options, get a clear message', async () => {
  const port = Number(new URL((await served(drift)).url).port);
  await expect(serve(drift, { port })).rejects.toThrow(`Port ${port} is in use. Choose another`);
  await expect(serve(drift, { prot: 1 })).rejects.toThrow('serve() has no "prot"');
  await expect(serve(run(drift), { seed: 1 })).rejects.toThrow('need a model');
  await expect(serve('drift')).rejects.toThrow('Expected a model, a run or its world$');
});

test.each([
  [null, 'A request is a JSON object with a type'],
  [{ type: 'pley' }, 'Did you mean "play"?'],
  [{ type: 'step', ticks: 1e9 }, 'wrong or missing "ticks"'],
  [{ type: 'speed', speed: -1 }, 'wrong or missing "speed"'],
  [{ type: 'seek', tick: 1, extra: 1 }, 'wrong or missing "extra"'],
  [{ type: 'replay', game: 7 }, 'Game 7 is not kept'],
  [{ type: 'command', name: 'constructor' }, 'There is no command "constructor"'],
  [{ type: 'command', name: 'blow', payload: 'hard' }, 'must be a number'],
])('the request %j is refused, and leaves no trace', async (bad, reason) => {
  const running = run(drift, { seed: 1 });
  const viewer = watch((await served(running)).url);
  viewer.request(bad);
  viewer.request({ type: 'step' });
  expect(await eventually(() => viewer.notices[0])).toMatch(reason);
  await viewer.until(({ frame }) => frame.tick === 1);
  expect(running.snapshot.hash).toBe(run(drift, { seed: 1 }).step().hash);
});

test('an oversized request ends its connection, and no other', async () => {
  const { url } = await served(drift);
  const [viewer, socket] = [watch(url), new WebSocket(url)];
  await once(socket, 'open');
  socket.send('not JSON');
  socket.send(JSON.stringify({ type: 'command', name: 'blow', payload: 'x'.repeat(70_000) }));
  expect((await once(socket, 'close'))[0]).toBe(1009);
  const { tick } = await viewer.until(({ frame }) => frame);
  await viewer.until(({ frame }) => frame.tick > tick);
});

test('a flood of requests is cut to the stated rate', async () => {
  const running = run(drift);
  const viewer = watch((await served(running)).url);
  for (let i = 0; i < 5000; i++) viewer.request({ type: 'step' });
  expect(await eventually(() => viewer.notices[0])).toMatch('200 requests a second');
  expect(running.snapshot.tick).toBeGreaterThanOrEqual(200);
  expect(running.snapshot.tick).toBeLessThan(2500);
});

test('there are at most 64 viewers', async () => {
  const { url } = await served(drift, { paused: true });
  for (let i = 0; i < 64; i++) expect(await handshake(url)).toBe('open');
  expect(await handshake(url)).toMatch('503');
});
