import { continuous, run } from 'pincer';
import game from 'pincer/examples/feed-fight-multiply';
import { given } from 'pincer/testing';
import { map, pipe } from 'rxjs';
import { expect, test } from 'vitest';
import {
  creature,
  food,
  perform,
  rocks,
  senses,
  SIZE,
} from '../../examples/feed-fight-multiply/game.js';
import { balanced, profiles } from '../../examples/feed-fight-multiply/mind.js';

const HERE = { x: 60, y: 40 };
const ME = 2;
const at = (x, y = 0) => ({ x: HERE.x + x, y: HERE.y + y });
const seen = (id, x, more = {}) => ({
  ...{
    id,
    position: at(x),
    distance: Math.abs(x),
    energy: 50,
    doing: 'rest',
    target: -1,
    aim: HERE,
  },
  ...more,
});
const space = continuous({ size: SIZE, terrain: rocks });

/** Sends scenes to creature 2, which faces east. Moves are told apart only as east or west. */
function expectOf(scenes, legend, expected, { energy = 50, mind = balanced } = {}) {
  const percepts = Object.entries(legend).map(([key, scene]) => [
    key,
    { food: [], mate: [], stranger: [], ...scene },
  ]);
  const brief = (action) =>
    action.do !== 'move' ? `${action.do} ${action.target}` : action.to.x > HERE.x ? 'east' : 'west';
  given({ 0: '', 1: '', [ME]: scenes }, Object.fromEntries(percepts))
    .through(creature, ({ decide }) => pipe(decide(mind), map(brief)), {
      space,
      fields: { position: HERE, energy },
    })
    .expect(
      { [ME]: expected },
      { e: 'east', w: 'west', A: 'attack 9', F: 'flee 9', E: 'feed 20', M: 'mate 5' },
    );
}

test('it is aggressive or timid by relative energy', () => {
  const scenes = {
    w: { stranger: [seen(9, 3, { energy: 40 })] },
    s: { stranger: [seen(9, 3, { energy: 45 })] },
    f: { stranger: [seen(9, 10)] },
  };
  expectOf('wsf', scenes, 'AFe');
  expectOf('wsf', scenes, 'AAe', { energy: 60 });
  expectOf('wsf', scenes, 'FFe', { energy: 40 });
});

test('in a flock it makes only moves that keep it there, even for food', () => {
  const meal = [seen(20, 4)];
  const scenes = {
    a: { food: meal },
    n: { food: meal, mate: [seen(0, -5)] },
    f: { food: meal, mate: [seen(0, -10)] },
  };
  expectOf('anfa', scenes, 'eewe');
});

test('the leader has the lowest id', () => {
  const attacking = { doing: 'attack', target: 9 };
  const scenes = {
    a: { mate: [seen(1, 2), seen(0, 3, attacking)] },
    b: { mate: [seen(1, 2, attacking), seen(0, 3)] },
    c: { mate: [seen(1, 2, attacking), seen(5, 3)] },
    d: { mate: [seen(5, 2, attacking)] },
    s: { mate: [seen(1, 2), seen(0, -11)] },
  };
  expectOf('abcds', scenes, 'AeAew');
});

test('a greedy one goes for its nearest food, and another only if no flockmate is nearer to it', () => {
  const scenes = {
    a: { food: [seen(20, -4)], mate: [seen(0, 3)] },
    t: { food: [seen(20, -4)], mate: [seen(0, -3)] },
    o: { food: [seen(20, 4), seen(21, -6)], mate: [seen(0, 3)] },
    n: { food: [seen(21, 6), seen(20, -4)], mate: [seen(0, -3)] },
  };
  expectOf('aton', scenes, 'wwew', { energy: 20 });
  expectOf('aton', scenes, 'wewe', { energy: 50 });
});

test.each([1, 100])('the pack attacks and flees with its leader, at an energy of %i', (energy) => {
  const stranger = [seen(9, 3)];
  const led = (doing) => ({ stranger, mate: [seen(0, 2, { doing, target: 9, aim: at(3) })] });
  const scenes = { a: led('attack'), f: led('flee'), r: led('rest') };
  expectOf('afr', scenes, energy === 1 ? 'AFF' : 'AFA', { energy });
});

test('it feeds within reach, and mates when both have plenty', () => {
  const scenes = {
    f: { food: [seen(20, 1)] },
    m: { mate: [seen(5, 2, { energy: 80 })] },
    p: { mate: [seen(5, 2)] },
  };
  expectOf('fmp', scenes, 'EMe', { energy: 80 });
  expectOf('fmp', scenes, 'Eee', { energy: 60 });
});

test('saliences and parameters alone make another personality', () => {
  const scenes = {
    e: { stranger: [seen(9, 3)] },
    m: { stranger: [seen(9, 3)], food: [seen(20, 1)] },
  };
  expectOf('em', scenes, 'FF');
  expectOf('em', scenes, 'AA', { mind: profiles.fierce });
  expectOf('em', scenes, 'FE', { mind: profiles.glutton });
});

test('it senses a rectangle, and not through rocks', () => {
  const from = { x: 55, y: 30 };
  const places = [
    [-11, 7],
    [0, 9],
    [-13, 0],
    [9, -5],
    [-2, 0],
  ];
  const setup = (world) =>
    places.forEach(([x, y]) => world.spawn(food, { position: { x: from.x + x, y: from.y + y } }));
  given('a')
    .through(
      creature,
      ({ sense }) =>
        pipe(
          sense(senses),
          map((percept) => percept.food.map(({ id }) => id)),
        ),
      { space, setup, fields: { position: from } },
    )
    .expect('s', { s: [5, 1] });
});

test('a blow costs both sides, and a kill is a meal', () => {
  const setup = (world) => world.spawn(creature, { team: 'rival', position: HERE, energy: 10 });
  const blow = { do: 'attack', target: 1, at: HERE, speed: 1 };
  const end = given('a', { a: blow })
    .through(creature, ({ act }) => act(perform), {
      space,
      setup,
      sequential: true,
      fields: { position: HERE },
    })
    .expect('a', { a: blow });
  expect(end.all(creature).map(({ energy }) => energy)).toEqual([
    expect.closeTo(50 - 0.15 - 1.5 + 20),
  ]);
});

test('in a whole game creatures do all five things, and never enter a rock', () => {
  const running = run(game, { seed: 'whole', ticks: 200 });
  const done = new Set();
  running.world$.subscribe((world) => {
    for (const { doing, position } of world.all(creature))
      done.add(rocks.contains(position) ? 'stuck' : doing);
  });
  running.finish();
  expect([...done].sort()).toEqual(['attack', 'feed', 'flee', 'mate', 'move', 'rest']);
});

test('the profiles differ in attacks and survival', () => {
  const [fierce, meek] = ['fierce', 'meek'].map((profile) => {
    const ends = ['a', 'b', 'c'].map(
      (seed) => run(game, { seed, params: { profile } }).finish().metrics,
    );
    const total = (metric) => ends.reduce((sum, end) => sum + end[metric], 0);
    return { attacks: total('attacks'), population: total('population') };
  });
  expect(fierce.attacks).toBeGreaterThan(10 * meek.attacks);
  expect(meek.population).toBeGreaterThan(fierce.population);
});
