import { decider, kind, machine, model, run, weighted } from 'pincer';
import { follow, team } from 'pincer/strategy';
import { expect, test } from 'vitest';

const ant = kind('ant', { did: '' });
const bee = kind('bee', { did: '' });
const saying = (...words) => Object.fromEntries(words.map((word) => [word, () => word]));
const mood = machine('mood', { states: saying('attack', 'defend') });

const acting = (species, decide) =>
  species.does(({ act }) => act((self, tick) => (self.did = decide(self, tick) ?? '')));

function play(policy, weights, ticks = 3) {
  const strategies = { calm: { policies: ['only'], weights } };
  const nest = model('nest', {
    setup: (world) => world.populate(ant, 5),
    stages: [
      team('ants', { members: ant, strategies }),
      acting(ant, follow(strategies, { only: policy })),
    ],
  });
  return run(nest, { seed: 1, ticks }).finish().snapshot;
}

const hidden = (self, input) => mood(self, input);

test.each([
  ['a machine', mood],
  ['a weighted machine', weighted(mood, {})],
  ['a declared function', decider((self, input) => mood(self, input), { parts: [mood] })],
  ['a plain function', hidden],
])('a weight is held against %s', (_, policy) => {
  expect(play(policy, { attack: 0 }).count(ant, { did: 'defend' })).toBe(5);
  expect(() => play(policy, { atack: 2 })).toThrow(
    /"calm" of team "ants" weighs "atack".*"attack"/,
  );
  expect(() => play(policy, { attcak: 2 }, 2)).toThrow(/weighs "attcak"/);
  expect(() => play(policy, { graze: 2 }, 1)).toThrow(/weighs "graze"/);
});

test('a right weight is not refused, however seldom a function calls its machine', () => {
  const usual = machine('usual', { states: saying('north', 'rest') });
  const rare = machine('rare', { states: saying('south', 'flee') });
  const policy = (self, tick) => (tick < 200 ? usual : rare)(self, tick);
  expect(play(policy, { south: 0 }, 200).count(ant, { did: 'flee' })).toBe(5);
  expect(play(weighted(policy, { south: 0 }), {}, 200).count(ant, { did: 'flee' })).toBe(5);
});

test('a seldom state may be one letter from a usual one, or be that of a decider of your own', () => {
  const usual = machine('usual', { states: saying('post1') });
  const rare = machine('rare', { states: saying('post2', 'post3') });
  const own = decider(() => 'dig', { states: ['dig'] });
  const policy = (self, tick) => (tick < 9 ? usual : tick < 10 ? own : rare)(self, tick);
  expect(play(policy, { post2: 0, dig: 2 }, 12).count(ant, { did: 'post3' })).toBe(5);
});

test('a name that no machine has is refused, though no machine has run yet', () => {
  const late = (self, tick) => (tick > 200 ? mood(self, tick) : 'rest');
  expect(() => play(late, { atack: 3 }, 1)).toThrow(/weighs "atack".*"attack"/);
  expect(() => play(weighted(late, { nonsense: 2 }), {}, 1)).toThrow(/has no "nonsense"/);
});

test('a name that no machine has is refused, though a kind of member never comes', () => {
  const strategies = { calm: { policies: ['only'], weights: { nonsense: 0 } } };
  const nest = model('nest', {
    setup: (world) => world.spawn(ant),
    stages: [
      team('all', { members: [ant, bee], strategies }),
      acting(ant, follow(strategies, { only: mood })),
    ],
  });
  expect(() => run(nest, { seed: 1 }).step()).toThrow(/weighs "nonsense"/);
});

test('a weight is refused where no policy has a machine', () => {
  expect(() => play(() => 'rest', { attack: 2 }, 1)).toThrow(/weighs "attack"/);
  const declared = decider((self) => self.did, { parts: [] });
  expect(() => play(declared, { attak: 2 }, 2)).toThrow(/weighs "attak"/);
});

test('a weight may name a state of a hidden sub-machine that is reached late', () => {
  const day = machine('day', {
    states: { sleep: { do: () => 'sleep', to: { work: (_, tick) => tick > 50 } }, work: hidden },
  });
  expect(play(day, { attack: 0 }, 60).count(ant, { did: 'defend' })).toBe(5);
});

test('a weight may be for a kind of member that comes later', () => {
  const strategies = { calm: { policies: ['only'], weights: { attack: 0 } } };
  const nest = model('nest', {
    setup: (world) => world.spawn(ant),
    stages: [
      (world) => world.tick === 5 && world.spawn(bee),
      team('all', { members: [ant, bee], strategies }),
      acting(ant, follow(strategies, { only: () => 'rest' })),
      acting(bee, follow(strategies, { only: mood })),
    ],
  });
  expect(run(nest, { seed: 1 }).step(8).all(bee)[0].did).toBe('defend');
});

test("weighted() knows the states of a decider's parts, and finds those that a function hides", () => {
  const both = decider(hidden.bind(null), { states: ['own'], parts: [mood] });
  expect(() => weighted(both, { own: 2, defend: 2 })).not.toThrow();
  expect(() => weighted(both, { graze: 2 })).toThrow(/has no "graze"/);
  expect(() => play(weighted(hidden, { atack: 2 }), {})).toThrow(/has no "atack".*"attack"/);
  expect(play(weighted(hidden, { attack: 0 }), {}).count(ant, { did: 'defend' })).toBe(5);
});
