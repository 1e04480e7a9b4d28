import { grid, integer, kind, layer, oneOf, Snapshot, state, vec2 } from 'pincer';
import { map, pipe } from 'rxjs';
import { expect, test } from 'vitest';
import { start } from '../helpers.js';

const monk = kind('monk', {
  position: vec2(),
  age: 0,
  mood: oneOf('calm', 'cross'),
  diary: [],
  rank: integer(0, { max: 3 }),
});
const one = (world) => world.spawn(monk);
const doing = (action, extra = {}) =>
  start({ setup: one, stages: [monk.does(({ act }) => act(action))], ...extra });

test('records that are read afterwards show each tick as it was', () => {
  const running = doing((self, tick) => self.diary.push({ tick, at: self.position }));
  const records = [running.step(), running.step(), running.step()];
  expect(records.map((world) => world.all(monk)[0].diary.length)).toEqual([1, 2, 3]);
  expect(records[0].all(monk)[0].diary).toEqual([{ tick: 1, at: { x: 0, y: 0 } }]);
});

test('nothing that a snapshot hands out can change it', () => {
  const heat = layer('heat');
  const notes = state('notes', new Map([['a', [1]]]));
  const action = (self) => (
    self.age++,
    heat.add(self, 1),
    notes.update((map) => void map.get('a').push(2))
  );
  const world = doing(action, { space: grid({ size: [1, 1] }) }).step();
  const before = JSON.stringify(world);
  const [agent] = world.all(monk);
  world.populations.monk.column('age').fill(9);
  world.get(heat).toArray().fill(9);
  world.toData().populations[0].columns[1].fill(9);
  for (const change of [
    () => (agent.age = 9),
    () => (agent.position.x = 9),
    () => agent.diary.push(9),
    () => world.all(monk).pop(),
    () => world.get(notes).set('b', []),
    () => world.get(notes).get('a').pop(),
    () => (world.tick = 9),
  ])
    expect(change).toThrow();
  expect(JSON.stringify(world)).toBe(before);
  expect(JSON.parse(before)).toMatchObject({
    state: { notes: [['a', [1, 2]]] },
    layers: { heat: { values: [1] } },
  });
  expect(world.populations.monk.column('age')[0]).toBe(1);
});

test("a user's objects are copied, and neither frozen nor altered", () => {
  const mine = { tags: ['x'] };
  const running = doing((self) => self.diary.push(mine));
  const first = running.step();
  mine.tags.push('y');
  expect(first.all(monk)[0].diary).toEqual([{ tags: ['x'] }]);
});

test('snapshots are equal exactly when their contents are', () => {
  const at = (age) => doing((self) => (self.age = age)).step();
  expect(at(1)).toEqual(at(1));
  expect(at(1)).not.toEqual(at(2));
  expect(at(1).hash).toBe(at(1).hash);
  expect(new Set([at(1), at(2), at(0), at(-0)].map(({ hash }) => hash)).size).toBe(4);
});

test('a snapshot survives a structured clone', () => {
  const world = doing((self) => ((self.age = Infinity), (self.diary = [new Set([-0])]))).step();
  const copy = Snapshot.fromData(world.space, structuredClone(world.toData()));
  expect(copy).toEqual(world);
  expect(copy.hash).toBe(world.hash);
});

test('a vector keeps the value it was read with, and its axes can be assigned', () => {
  const world = doing((self) => {
    const before = self.position;
    self.position.x += 2;
    self.position.y = 3;
    self.diary = [before];
  }).step();
  expect(world.all(monk)[0]).toMatchObject({ position: { x: 2, y: 3 }, diary: [{ x: 0, y: 0 }] });
});

test('what leaves a callback is a plain copy', () => {
  const kept = [];
  const look = monk.does(({ sense, act }) =>
    pipe(
      sense({ me: (self) => self, others: (self) => self.near(monk) }),
      map((seen) => kept.push(seen)),
      act((self) => self.age++),
    ),
  );
  start({ setup: (world) => world.populate(monk, 2), stages: [look] }).step(2);
  expect(kept.map(({ me }) => me.age)).toEqual([0, 0, 1, 1]);
  expect(kept[0].others).toEqual([
    { ...kept[1].me, offset: { x: 0, y: 0 }, distance: 0, bearing: 0 },
  ]);
  expect(Object.isFrozen(kept[0].others[0])).toBe(true);
});

test.each([
  [(self) => (self.age = NaN), /"age" must be a number, not NaN/],
  [(self) => (self.age = undefined), /"age" must be a number, not undefined/],
  [(self) => (self.position.x = NaN), /"position" must be .*NaN/],
  [(self) => self.moveBy({ x: 1 }), /"position" must be/],
  [(self) => (self.mood = 'clam'), /"mood" cannot be "clam"/],
  [(self) => (self.rank = 4), /"rank" must be a number/],
  [(self) => (self.agee = 1), /no field "agee". Did you mean "age"/],
  [(self) => (self.diary = new Float64Array(1)), /Float64Array cannot be stored/],
  [(self) => self.world.spawn(monk, { aeg: 1 }), /no field "aeg"/],
  [(self) => ({ ...self }).age, /Spread a copy/],
  [(self) => self.world.spawn(monk, { ...self }), /Spread a copy/],
  [(self) => self.moveBy({ x: 0, y: 0, z: 1 }), /flat space/],
  [(self) => self.claim(undefined, () => 1), /needs an agent or a name/],
  [
    (self) =>
      self.count(monk, { where: async () => false }) +
      self.world.at({ x: 0, y: 0 }).count(monk, { where: async () => false }),
    /promise/,
  ],
  [() => state('word', 'a').update(() => undefined), /must return/],
  [() => state('wind', vec2()).set({ x: NaN, y: 0 }), /finite/],
  [async () => 1, /promise/],
  [() => JSON.parse('{'), /JSON/],
])(
  'a bad write ends the run with its place, and keeps the last good snapshot (%#)',
  (action, message) => {
    const running = doing((self, tick) => (self.age++, tick === 2 ? action(self) : 0));
    const errors = [];
    running.world$.subscribe({ error: (error) => errors.push(error) });
    expect(() => running.step(5)).toThrow(message);
    expect(errors).toEqual([running.error]);
    expect(running.error).toMatchObject({
      tick: 2,
      agent: { kind: 'monk', id: 0 },
      message: expect.stringMatching(/^Tick 2, monk 0: /),
    });
    expect([running.done, running.snapshot.tick, running.snapshot.all(monk)[0].age]).toEqual([
      true,
      1,
      1,
    ]);
  },
);

test('a declaration that cannot work is refused', () => {
  expect(() => kind('a', { count: 0 })).toThrow(/Rename it/);
  expect(() => kind({ age: 0 })).toThrow(/needs a name/);
  expect(() => state('grid', new Uint8Array(4))).toThrow(/Uint8Array cannot be stored/);
  expect(() =>
    start({ setup: (world) => [monk, kind('monk', {})].map((k) => world.spawn(k)), stages: [] }),
  ).toThrow(/Two kinds/);
  const loop = {};
  loop.self = loop;
  expect(() => state('loop', loop)).toThrow(/refers to itself/);
});

test('a question that a snapshot cannot answer is refused', () => {
  const world = doing(() => undefined).step();
  expect(() => world.count(monk, { mood: 'clam' })).toThrow(/"calm"/);
  expect(() => world.count(monk, () => true)).toThrow(/filter/);
  expect(() => world.all('monk')).toThrow(/Expected a kind/);
});

test('a layer that no stage has used has its initial value on every level of a 3D grid', () => {
  const heat = layer('heat', { initial: 2 });
  const raster = start({ space: grid({ size: [2, 2, 3] }), stages: [] }).snapshot.get(heat);
  expect([raster.sum(), raster.at({ x: 1, y: 1, z: 2 })]).toEqual([24, 2]);
});
