import { continuous, grid, kind, level, model, obstacles, oneOf, vec2 } from 'pincer';
import { look, sightFrom, view } from 'pincer/live';
import { serve } from 'pincer/server';
import { expect, test } from 'vitest';
import { drift, served, walker, watch } from './support.js';

const shown = async (subject, options = {}) =>
  watch((await served(subject, { paused: true, ...options })).url).until((latest) => latest);

test('with no view, a team called red is red, and what has a heading is an arrow', async () => {
  const player = kind('player', { position: vec2(), heading: 0, team: oneOf('red', 'gulls') });
  const space = continuous({
    size: [9, 9],
    terrain: obstacles([{ centre: { x: 4, y: 4 }, radius: 1 }]),
  });
  const setup = (world) => world.populate(player, 3, (i) => ({ team: i ? 'gulls' : 'red' }));
  const { dress, scene } = await shown(model('match', { space, setup, stages: [] }));
  expect(dress.kinds.player).toMatchObject({
    shape: 'arrow',
    names: ['red', 'gulls'],
    colours: ['red', 'blue'],
    groups: Float64Array.of(0, 1, 1),
  });
  expect(scene.obstacles).toMatchObject([{ circle: { x: 4, y: 4 }, radius: 1 }]);
});

test('the legend of a boolean reads as words', async () => {
  const ant = kind('ant', { position: vec2(), laden: false });
  const setup = (world) => world.populate(ant, 1);
  const { dress } = await shown(model('nest', { setup, stages: [] }));
  expect(dress.kinds.ant.names).toEqual(['not laden', 'laden']);
});

test("a view's parameters, looks and marks reach the viewer", async () => {
  const styled = view(drift, {
    params: { walkers: 2 },
    looks: [
      look(walker, {
        colourBy: ({ id }) => `no. ${id}`,
        colours: { 'no. 1': 'teal' },
        size: ({ id }) => id + 1,
        label: ({ name }, world) => `${name} of ${world.count(walker)}`,
      }),
    ],
    marks: (world, { walkers }) => [{ circle: world.all(walker)[1], radius: walkers }],
  });
  const { dress } = await shown(drift, { view: styled });
  const { colours, groups, size, labels } = dress.kinds.walker;
  expect([...groups].map((group) => colours[group])).toEqual(['blue', 'teal']);
  expect([[...size], labels]).toEqual([
    [1, 2],
    ['anon of 2', 'anon of 2'],
  ]);
  expect(dress.marks).toMatchObject([{ circle: { id: 1, kind: 'walker' }, radius: 2 }]);
});

test.each([
  [() => [{ line: [undefined] }], 'A mark is drawn at points'],
  [(world) => world.nothing.here, 'The view failed at tick 0'],
])('a view that fails is reported, and the agents are still drawn', async (marks, message) => {
  const { dress } = await shown(drift, { view: view(drift, { marks }) });
  expect(dress.error).toMatch(message);
  expect(dress.kinds.walker.shape).toBe('circle');
});

test('a mistake in a view names its remedy', async () => {
  expect(() => look(walker, { color: 'red' })).toThrow('Did you mean "colour"?');
  expect(() => look(walker, { shape: 'arow' })).toThrow('Did you mean "arrow"?');
  expect(() => look(walker, { colourBy: 'nam' })).toThrow('Did you mean "name"?');
  expect(() => view(drift, { params: { walker: 1 } })).toThrow('Did you mean "walkers"?');
  const other = view(model('other', { stages: [] }), {});
  await expect(serve(drift, { view: other })).rejects.toThrow('is of model "other", not "drift"');
});

test('bounds may follow the parameters', async () => {
  const styled = view(drift, { bounds: ({ walkers }) => [0, 0, walkers - 1, 1] });
  expect((await shown(drift, { view: styled })).scene.bounds).toEqual([0, 0, 4, 1]);
  await expect(serve(drift, { view: styled, params: { walkers: 1 } })).rejects.toThrow(
    'must be [left, bottom, right, top]',
  );
});

test('sight ends at a wall, and elsewhere at its range', () => {
  const terrain = obstacles([{ from: { x: 12, y: 0 }, to: { x: 12, y: 20 } }]);
  const outline = sightFrom(
    continuous({ size: [20, 20], terrain }),
    { x: 10, y: 10 },
    { within: 5 },
  );
  expect(Math.max(...outline.map(({ x }) => x))).toBeCloseTo(12);
  expect(Math.min(...outline.map(({ x }) => x))).toBeCloseTo(5);
});

const bell = model('bell', { strokes: 3 }, ({ strokes }) => ({
  stages: [(world) => world.emit('stroke', { nth: world.tick })],
  until: ({ tick }) => tick === strokes,
  metrics: { twice: ({ tick }) => 2 * tick },
}));

test('a view tells of the moment, the events and the end', async () => {
  const told = view(bell, {
    tips: ['Listen.'],
    hints: { strokes: 'The hour.' },
    caption: ({ tick }, { strokes }) => `${tick} of ${strokes}`,
    events: { stroke: ({ nth }) => (nth === 2 ? '' : `Stroke ${nth}`) },
    ending: ({ tick }, { strokes }, { twice }) => `${tick} ${strokes} ${twice}`,
  });
  const live = watch((await served(bell, { view: told, paused: true })).url);
  const { scene, status } = await live.until((latest) => latest);
  expect([scene.tips, scene.hints, status.ending]).toEqual([told.tips, told.hints, undefined]);
  live.request({ type: 'step', ticks: 3 });
  await live.until(({ status }) => status.done);
  expect([live.latest.dress.caption, live.latest.status.ending]).toEqual(['3 of 3', '3 3 6']);
  const events = live.updates.flatMap(({ events = [] }) => events);
  expect(events.map(({ text }) => text)).toEqual(['Stroke 1', 'Stroke 3']);
});

test('an ending that throws says so', async () => {
  const told = view(bell, { ending: (last) => last.nothing.here });
  const live = watch((await served(bell, { view: told })).url);
  await live.until(({ status }) => status.done);
  expect(live.latest.status.ending).toMatch("The view's ending failed");
});

test("a mistake in a view's words names its remedy", () => {
  expect(() => view(bell, { tips: 'Listen.' })).toThrow('must be a list of sentences');
  expect(() => view(bell, { hints: { stroke: '' } })).toThrow('Did you mean "strokes"?');
  expect(() => view(bell, { charts: { twice: { units: 's' } } })).toThrow('Did you mean "unit"?');
  expect(() => view(bell, { events: { stroke: 'Dong' } })).toThrow('must be a function');
});

test("a level's walls, costs and doors are drawn as they stand", async () => {
  const keep = level(['#+~.'], { legend: { '~': 3 } });
  const change = ({ tick }) =>
    tick === 1 ? keep.open(keep.doors[0]) : keep.set({ x: 3, y: 0 }, 'wall');
  const space = grid({ size: keep.size, terrain: keep });
  const subject = model('keep', { space, setup() {}, stages: [change] });
  const viewer = watch((await served(subject, { paused: true })).url);
  const names = (marks) => marks?.map(({ name }) => name);
  const drawn = [];
  for (let tick = 0; tick < 3; tick++) {
    const { scene, dress } = await viewer.until((latest) => latest.frame?.tick === tick && latest);
    drawn.push([...names(dress.obstacles ?? scene.obstacles), ...names(dress.marks)]);
    viewer.request({ type: 'step' });
  }
  expect(drawn).toEqual([
    ['costs 3', 'wall', 'closed door'],
    ['costs 3', 'wall', 'open door'],
    ['costs 3', 'wall', 'wall', 'open door'],
  ]);
});
