import fc from 'fast-check';
import { graph, grid, kind, layer, model, oneOf, run, simulate, state, vec2 } from 'pincer';
import { agentsOf, decode, encode, frames, PROTOCOL } from 'pincer/live';
import { firstValueFrom, take, toArray } from 'rxjs';
import { expect, test, vi } from 'vitest';
import { drift, walker } from './support.js';

const frameOf = (running, options?) => firstValueFrom(running.world$.pipe(frames(options)));

test('a frame holds the agents, layers and state of its snapshot', async () => {
  const ant = kind('ant', { position: vec2(), job: oneOf('scout', 'nurse'), fed: false, name: '' });
  const [scent, day] = [layer('scent'), state('day', 0)];
  const running = run(
    model('nest', {
      space: grid({ size: [3, 2] }),
      setup: (world) => {
        world.spawn(ant, { position: { x: 2, y: 1 }, job: 'nurse', fed: true, name: 'Ada' });
        scent.set({ x: 1, y: 1 }, 7);
        day.set(3);
      },
      stages: [],
    }),
  );
  const frame = await frameOf(running);
  expect(agentsOf(frame, ant)).toEqual([
    { id: 0, position: { x: 2, y: 1 }, job: 'nurse', fed: true, name: 'Ada' },
  ]);
  expect([...frame.layers.scent.values]).toEqual([0, 0, 0, 0, 7, 0]);
  expect(frame).toMatchObject({ state: { day: 3 }, space: { type: 'grid', size: [3, 2] } });
  expect(agentsOf(frame, 'nobody')).toEqual([]);
});

test('on a graph a position is a node', async () => {
  const host = kind('host', { position: 0 });
  const space = graph({ nodes: 3, edges: [[0, 1]] });
  const net = model('net', {
    space,
    setup: (world) => world.spawn(host, { position: 2 }),
    stages: [],
  });
  expect(agentsOf(await frameOf(run(net)), host)).toEqual([{ id: 0, position: 2 }]);
});

test('fields that hold objects are carried only on request', async () => {
  const running = run(drift);
  expect(agentsOf(await frameOf(running), walker)[0]).not.toHaveProperty('notes');
  expect(agentsOf(await frameOf(running, { include: ['notes'] }), walker)[0].notes).toEqual([]);
  expect(() => frames({ includes: [] })).toThrow('Did you mean "include"?');
});

test('a name to include is refused if it is misspelt, and reported if it never comes', async () => {
  await expect(frameOf(run(drift), { include: ['ntoes'] })).rejects.toThrow(
    'Did you mean "notes"?',
  );
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  const route = state('route', [0]);
  const late = model('late', { stages: [() => route.set([1])], until: ({ tick }) => tick === 2 });
  const include = ['route', 'diary'];
  const all = await firstValueFrom(simulate(late).pipe(frames({ include }), toArray()));
  expect(all[2].state).toEqual({ route: [1] });
  await vi.waitFor(() => expect(warn.mock.calls).toEqual([[expect.stringContaining('"diary"')]]));
  warn.mockRestore();
});

test('writing to a frame changes no snapshot', async () => {
  const running = run(drift, { seed: 1 });
  (await frameOf(running)).kinds.walker.columns.position.fill(0);
  expect(running.step().hash).toBe(run(drift, { seed: 1 }).step().hash);
});

test('there is a frame for each tick, and it survives the wire', async () => {
  const all = await firstValueFrom(simulate(drift).pipe(frames(), take(4), toArray()));
  expect(all.map(({ tick }) => tick)).toEqual([0, 1, 2, 3]);
  expect(decode(encode(all).buffer)).toEqual(all);
});

test('any text, number and column survives the wire', () => {
  const number = fc.double().map((n) => n + 0);
  const part = fc.oneof(fc.string({ unit: 'grapheme' }), number, fc.float64Array());
  fc.assert(
    fc.property(fc.array(part), (parts) => {
      expect(decode(encode({ parts }).buffer)).toEqual({ parts });
    }),
    { seed: 1 },
  );
});

test('a rough column is a quarter of the size, within its stated error, and exact if whole', () => {
  const cell = fc.oneof(
    fc.double({ min: -1e9, max: 1e9, noNaN: true }),
    fc.integer({ min: 0, max: 9e4 }),
    fc.double(),
  );
  fc.assert(
    fc.property(fc.array(cell, { minLength: 1, maxLength: 4 }), (values) => {
      const cells = Float64Array.from({ length: 2000 }, (_, i) => values[i % values.length] + 0);
      const back = decode(encode(cells, { rough: true }).buffer);
      const range = Math.max(...values) - Math.min(...values);
      const exact = values.every(Number.isInteger) || !Number.isFinite(range);
      if (exact) expect([...back]).toEqual([...cells]);
      else
        for (let i = 0; i < 4; i++)
          expect(Math.abs(back[i] - cells[i])).toBeLessThanOrEqual(range / 131_000 + 1e-300);
    }),
    { seed: 1 },
  );
  const places = Float64Array.from({ length: 10_000 }, (_, i) => i / 7);
  expect(encode(places, { rough: true }).length).toBeLessThan(20_100);
});

test('the bytes are laid out as documented, and another version is refused', () => {
  const bytes = Buffer.from(encode({ a: Float64Array.of(1.5) }).buffer);
  const json = '{"a":{"$column":[0,1]}}';
  expect([bytes.readUInt32LE(0), bytes.readUInt32LE(4)]).toEqual([PROTOCOL, json.length]);
  expect(bytes.toString('utf8', 8, 8 + json.length)).toBe(json);
  expect(bytes.readDoubleLE(32)).toBe(1.5);
  bytes.writeUInt32LE(99);
  expect(() => decode(bytes.buffer)).toThrow('version 99');
});
