import {
  continuous,
  graph,
  grid,
  host,
  integer,
  kind,
  layer,
  memory,
  model,
  oneOf,
  plain,
  Random,
  run,
  Snapshot,
  state,
  vec2,
  vec3,
} from 'pincer';
import { describe, expect, test } from 'vitest';
import { inWorld, start } from '../helpers.js';

const fox = kind('fox', { position: vec2(), home: vec2(), age: 0, tame: false });
const scent = layer('scent');
const board = grid({ size: [5, 5] });
const origin = { x: 0, y: 0 };

test.each([
  [() => grid({ size: [5, 5], wrap: [true] }), /"wrap".*true or false.*each of its 2 axes/],
  [() => grid({ size: [5, 5], exclusive: 'no' }), /"exclusive"/],
  [() => grid([5, 5]), /options as an object/],
  [() => graph({ nodes: 2, edges: [], directed: 'false' }), /"directed"/],
  [() => continuous({ size: [5, 5], dimensions: 3 }), /size needs 3 numbers/],
  [() => continuous({ terrain: [] }), /obstacles\(\)/],
  [() => integer(1, { mn: 0 }), /Did you mean "min"/],
  [() => oneOf(['a', 'b']), /each choice as an argument/],
  [() => layer('heat', { initial: '3' }), /initial value/],
  [() => fox.does(({ act }) => act(Number, Number)), /act\(\) has no use for its argument 2/],
  [() => start({ stages: [() => fox.does(({ act }) => act(Number))] }).step(), /would never run/],
  [() => start({ stages: [] }, { seed: { a: 1 } }), /text or a number/],
  [() => start({ stages: [] }, { commands: [{ name: 'go' }] }), /tick of a command/],
  [() => start({ stages: [] }).play({ sped: 2 }), /Did you mean "speed"/],
  [
    () => start({ stages: [] }).snapshot.get(memory('m', 0)),
    /a state, a layer, links or a terrain/,
  ],
  [() => start({ stages: [] }).snapshot.get(scent), /Give the space a size/],
  [() => new Random(1).pick(new Set([1])), /needs a list/],
  [() => new Random(1).chance(undefined), /needs a probability/],
  [() => new Random(1).int(2.5), /whole number/],
])('an argument that cannot be honoured is refused (%#)', (call, message) => {
  expect(call).toThrow(message);
});

test.each([
  [(world) => world.spawn(fox, { position: { x: 5, y: 0 } }), /\(5, 0\) lies outside.*5 × 5/],
  [() => scent.get({ x: -1, y: 0 }), /lies outside/],
  [() => scent.add({ x: 0, y: 9 }, 1), /lies outside/],
  [(world) => world.at({ x: -1, y: 0 }), /lies outside/],
  [(world) => world.spawn(fox, { id: 7 }), /Keep your own in a field/],
  [(world) => world.spawn(fox, { distance: 7 }), /no field "distance"/],
  [(world) => world.spawn(fox, 10), /use populate/],
  [(world) => world.spawn(fox, { tame: 'false' }), /"tame" must be true or false, not "false"/],
  [(world) => world.spawn(fox, { home: { x: 1, y: 0, z: 2 } }), /"home" is flat/],
  [
    (world) => world.populate(fox, 9, (i) => ({ age: i === 6 ? NaN : 1 })),
    /could not make the "fox" at index 6\. .*"age"/,
  ],
  [(world) => world.find(fox, '0'), /An id is a number/],
  [(world) => world.count(fox, { age: '0' }), /holds numbers/],
  [(world) => world.at(origin).count(fox, '2'), /radius/],
  [(world) => world.at(origin).count(fox, { facing: 1 }), /Give fov too/],
  [(world) => world.at(origin).count(fox, { visible: 'no' }), /true or false/],
  [(world) => world.find(fox, world.spawn(fox)).moveTo(origin, 2), /perhaps a function/],
  [() => state('word', 'a').add(1), /must be a number/],
])('so is one to the world (%#)', (work, message) => {
  expect(() => inWorld(board, work)).toThrow(message);
});

test('a move stops at the edge, a place beyond it is not empty, and a copy can be spawned', () => {
  inWorld(board, (world) => {
    const one = world.find(fox, world.spawn(fox, { position: origin }));
    one.moveTo({ x: 9, y: -3 });
    expect(one.position).toEqual({ x: 4, y: 0 });
    expect([world.isEmpty(origin), world.isEmpty({ x: -1, y: 0 })]).toEqual([true, false]);
    expect(world.spawn(fox, { ...plain(world.at(origin).nearest(fox)), age: 1 })).toBe(1);
  });
  expect(inWorld(continuous({ size: [5, 5] }), () => scent.get({ x: 5, y: 5 }))).toBe(0);
});

describe('a command that is not carried out', () => {
  const total = state('total', 0);
  const till = model('till', { stages: [], commands: { add: (_, amount) => total.add(amount) } });

  test('is thrown if nobody listens, and the run can go on', () => {
    const running = run(till, { ticks: 3 });
    expect(() => running.send('ad', 1)).toThrow(/Did you mean "add"/);
    for (const amount of [NaN, 2]) running.send('add', amount);
    expect(() => running.step(2)).toThrow(/"add" for tick 1 was refused.*refusal\$/);
    expect([running.snapshot.tick, running.finish().snapshot.get(total)]).toEqual([1, 2]);
    expect(() => running.send('add', 1)).toThrow(/has ended/);
  });

  test("is thrown by a host's next frame", () => {
    const game = host(model('yard', { space: board, stages: [] }));
    game.add(fox, { position: { x: 7, y: 0 } });
    expect(() => game.advance(1)).toThrow(/lies outside/);
  });
});

test('an error that the caller catches is not thrown again for a plain subscriber', async () => {
  const [uncaught, heard] = [[], []];
  const listeners = process.listeners('uncaughtException');
  process
    .removeAllListeners('uncaughtException')
    .on('uncaughtException', (error) => uncaught.push(error));
  try {
    const running = start({ stages: [() => JSON.parse('{')] });
    running.metrics$.subscribe(() => undefined);
    running.world$.subscribe({ error: (error) => heard.push(error) });
    expect(() => running.step()).toThrow(/Tick 1/);
    await new Promise((resolve) => setTimeout(resolve, 10));
  } finally {
    process.removeAllListeners('uncaughtException');
    for (const listener of listeners) process.on('uncaughtException', listener);
  }
  expect([uncaught.length, heard.length]).toEqual([0, 1]);
});

test('cells of 0.7 on a side of 21 make 30 columns, and a stored layer keeps its 31', () => {
  const fine = layer('fine', { cellSize: 0.7 });
  const space = continuous({ size: [21, 21] });
  const drip = () => fine.add({ x: 1, y: 1 }, 1);
  const world = start({ space, stages: [drip] }).step();
  expect(world.get(fine).columns).toBe(30);
  const layers = [
    { name: 'fine', cellSize: 0.7, values: new Float64Array(31 * 31).fill(5, 32, 33) },
  ];
  const from = Snapshot.fromData(space, { ...world.toData(), layers });
  const raster = start({ space, stages: [drip] }, { from })
    .step()
    .get(fine);
  expect([raster.columns, raster.at({ x: 1, y: 1 })]).toEqual([31, 6]);
});

test('a climbing agent looks along its course', () => {
  const hawk = kind('hawk', { position: vec3(), velocity: vec3(), heading: 0 });
  inWorld(continuous({ dimensions: 3 }), (world) => {
    const self = world.find(hawk, world.spawn(hawk, { velocity: { x: 1, y: 0, z: 1 } }));
    const [above] = [5, 0].map((z) => world.spawn(hawk, { position: { x: 5, y: 0, z } }));
    expect(self.near(hawk, { fov: 0.5 }).map(({ id }) => id)).toEqual([above]);
  });
});

test.each([
  [0.5, [0, 1, 1, 2, 2, 3, 3, 4, 4, 4]],
  [0.1, [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]],
  [1.5, [1, 3, 4, 4, 4, 4, 4, 4, 4, 4]],
])('at %d cells a tick, parts of a step add up on grids and graphs', (pace, expected) => {
  const line = graph({ nodes: 5, edges: [0, 1, 2, 3].map((node) => [node, node + 1]) });
  const walker = kind('walker', { position: 0 });
  for (const [space, of, from, goal] of [
    [board, fox, origin, { x: 4, y: 0 }],
    [line, walker, 0, 4],
  ]) {
    const stages = [of.does(({ act }) => act((self) => self.moveToward(goal, pace)))];
    const running = start({ space, setup: (world) => world.spawn(of, { position: from }), stages });
    const places = expected.map(() => running.step().all(of)[0].position);
    expect(places.map((place) => place.x ?? place)).toEqual(expected);
  }
});

test.each([300, 1e6, 1e9])(
  'a Poisson draw of mean %d takes a few numbers, and has its moments',
  (mean) => {
    const random = new Random(1);
    const { next } = random;
    let numbers = 0;
    random.next = () => (numbers++, next());
    const scores = Array.from(
      { length: 100_000 },
      () => (random.poisson(mean) - mean) / Math.sqrt(mean),
    );
    const moment = (power) =>
      scores.reduce((sum, score) => sum + score ** power, 0) / scores.length;
    expect(numbers / scores.length).toBeLessThan(3);
    expect(Math.abs(moment(1))).toBeLessThan(0.01);
    expect(Math.abs(moment(2) - 1)).toBeLessThan(0.015);
    expect(Math.abs(moment(3) - 1 / Math.sqrt(mean))).toBeLessThan(0.04);
    expect(Math.abs(moment(4) - 3)).toBeLessThan(0.1);
  },
);
