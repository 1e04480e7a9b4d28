import { continuous, count, kind, links, near, nearest, networks, plain } from 'pincer';
import { reference, sequential, state, vec2 } from 'pincer';
import { family, interaction, matrix } from 'pincer/interactions';
import { pipe } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { ids, inWorld, start } from '../helpers.js';

const person = kind('person', { wealth: 0 });
const friends = links('friends', { fields: { trust: 0, note: '' } });
const follows = links('follows', { directed: true });
const line = networks.lattice({ size: [4] });

/** Four people in a line, who each do `action` once, all together. */
const together = (action, set = friends) =>
  start({
    setup: (world) => [world.populate(person, 4), set.connect(person, line)],
    stages: [person.does(({ act }) => act(action))],
  }).step();

describe('in a simultaneous stage', () => {
  test("every agent's addition counts, and both ends may set one value", () => {
    const { links: all } = together((self) => {
      for (const other of self.near(person, friends)) {
        friends.add(self, other, { trust: 1 + self.id });
        friends.set(self, other, { note: 'met' });
        expect(friends.get(self, other)).toEqual({
          from: self.id,
          to: other.id,
          trust: 0,
          note: '',
        });
      }
    }).get(friends);
    expect(all.map(({ trust, note }) => [trust, note])).toEqual([3, 5, 7].map((n) => [n, 'met']));
  });

  test("a set that would undo the other end's is an error", () => {
    const clash = (self) => self.id < 2 && friends.set(0, 1, { trust: self.id });
    expect(() => together(clash)).toThrow(/field "trust" of one link of "friends"/);
  });

  test('a link that is cut and made again starts afresh, and a new one can be set at once', () => {
    const running = start({
      setup: (world) => [world.populate(person, 3), friends.link(0, 1, { trust: 5, note: 'old' })],
      stages: [
        person.does(({ act }) =>
          act((self) => {
            if (self.id > 0) return;
            friends.unlink(self, 1);
            friends.link(self, 1, { trust: 1 });
            friends.link(self, 2);
            friends.add(self, 2, { trust: 2 });
          }),
        ),
      ],
    });
    expect(running.step().get(friends).all()).toEqual([
      { from: 0, to: 1, trust: 1, note: '' },
      { from: 0, to: 2, trust: 2, note: '' },
    ]);
  });

  test('a parent can link its child, but nobody can link two others', () => {
    const born = together((self) => follows.link(self.world.spawn(person), 0), follows);
    expect(born.at(born.find(person, 0)).count(person, follows.reversed)).toBe(4);
    expect(() => together(() => friends.link(2, 3))).toThrow(/person 0: .*only its own links/);
  });
});

test('a query by links can also be one of space', () => {
  const dot = kind('dot', { position: vec2(), mass: 1 });
  inWorld(continuous({ size: [100, 100], wrap: true }), (world) => {
    for (const x of [1, 2, 97, 30]) world.spawn(dot, { position: { x, y: 0 }, mass: x });
    friends.connect(dot, [
      [0, 3],
      [0, 2],
    ]);
    const self = world.find(dot, 0);
    expect(plain(self.nearest(dot, friends))).toMatchObject({ id: 2, offset: { x: -4, y: 0 } });
    expect(ids(self.near(dot, { via: friends, within: 10 }))).toEqual([2]);
    expect(self.mean(dot, 'distance', friends)).toBe(16.5);
    expect(self.count(dot, { via: friends, fov: 1, facing: 0 })).toBe(1);
    expect(self.greatestBy(dot, 'mass', friends).id).toBe(2);
    expect(ids(self.randomSample(dot, 5, friends))).toEqual([2, 3]);
    expect(self.foldNear(dot, friends, 0, (sum, { mass }) => sum + mass)).toBe(127);
    expect(world.at(self).count(dot, { via: friends, where: ({ mass }) => mass > 50 })).toBe(1);
  });
});

test('among agents with no position, the nearest is the fewest links away', () => {
  const seen = [];
  const look = person.does(({ sense, act }) =>
    pipe(
      sense({
        rich: nearest(person, { via: friends.within(Infinity), wealth: 1 }),
        trusted: count(person, friends.where({ trust: 1 })),
        mates: near(person, friends),
      }),
      act((_, { rich, trusted, mates }) =>
        seen.push([rich?.id, rich?.distance, trusted, ids(mates)]),
      ),
    ),
  );
  const setup = (world) => {
    world.populate(person, 4, (i) => ({ wealth: +(i === 3) }));
    friends.connect(world.all(person), [
      [0, 1, { trust: 1 }],
      [1, 2],
      [2, 3],
    ]);
  };
  start({ setup, stages: [look] }).step();
  expect(seen).toEqual([
    [3, 3, 1, [1]],
    [3, 2, 1, [0, 2]],
    [3, 1, 0, [1, 3]],
    [undefined, undefined, 0, [2]],
  ]);
});

test.each([
  [follows, [[0], [0, 1], [1, 2], [2, 3]]],
  [follows.reversed.within(2), [[0, 1, 2], [1, 2, 3], [2, 3], [3]]],
])('a message travels along links (%#)', (via, expected) => {
  const heardBy = [];
  const gossip = person.does(({ share, act }) =>
    pipe(
      share((self) => self.id, { via }),
      act((_, { heard }) => heardBy.push(heard.map(({ value }) => value))),
    ),
  );
  const setup = (world) => [world.populate(person, 4), follows.connect(person, line)];
  start({ setup, stages: [gossip] }).step();
  expect(heardBy).toEqual(expected);
});

test('an interaction goes by links', () => {
  const Pay = interaction('Pay', { actions: 'target:gain' });
  const people = family(person, { gain: (self) => self.wealth++ }, follows);
  const market = matrix('market', { people }, { people: { people: Pay(0, { within: Infinity }) } });
  const setup = (world) => [world.populate(person, 4), follows.connect(person, line)];
  const last = start({ setup, stages: [market] }).step(5);
  expect(last.all(person).map(({ wealth }) => wealth)).toEqual([0, 5, 5, 5]);
});

test('a hub outlives a churn of spokes, and old snapshots keep theirs', () => {
  const churn = person.does(({ act }) =>
    act((self) => {
      if (self.id === 0 || !self.random.chance(0.5)) return;
      self.die();
      friends.link(0, self.world.spawn(person), { trust: self.world.tick });
    }),
  );
  const running = start({
    setup: (world) => {
      for (let i = 0; i <= 500; i++) if (world.spawn(person) > 0) friends.link(0, i);
    },
    stages: [sequential(churn)],
  });
  for (const snapshot of Array.from({ length: 20 }, () => running.step())) {
    const spokes = snapshot.get(friends).of(0);
    expect(spokes.map(({ to }) => to)).toEqual(ids(snapshot.all(person)).slice(1));
    expect(spokes.at(-1).trust).toBe(snapshot.tick);
  }
});

test('a refused command leaves no link, and looking at an empty set leaves no trace', () => {
  const make = (stage) =>
    start({
      setup: (world) => [world.populate(person, 4), friends.connect(person, line)],
      stages: [stage],
      commands: { spoil: () => [friends.unlink(0, 1), follows.link(0, 3), friends.link(0, 'x')] },
    });
  const spoilt = make(() => follows.count());
  spoilt.refusal$.subscribe();
  spoilt.send('spoil');
  expect(spoilt.step().hash).toBe(make(() => undefined).step().hash);
  expect(JSON.parse(JSON.stringify(spoilt.snapshot.links)).friends.links).toHaveLength(3);
});

describe('a reference', () => {
  const firm = kind('firm', { cash: 0 });
  const worker = kind('worker', { employer: reference(firm), mate: reference() });

  test('is the live agent, an id in a copy, and nothing after a death', () => {
    inWorld(undefined, (world) => {
      const boss = world.find(firm, world.spawn(firm));
      world.populate(worker, 3, (i) => ({ employer: i < 2 ? plain(boss) : undefined }));
      const [self] = world.all(worker);
      expect(self.employer).toBe(boss);
      self.employer.cash += 2;
      expect([boss.cash, plain(self).employer]).toEqual([2, 0]);
      expect(self.count(worker, { same: 'employer' })).toBe(1);
      boss.die();
      expect([self.employer, world.count(worker, { employer: undefined })]).toEqual([undefined, 3]);
    });
  });

  test.each([
    [
      (world) => world.spawn(worker, { mate: world.spawn(firm) }),
      /refers to a worker, and not to firm 0/,
    ],
    [(world) => world.spawn(worker, { employer: 'Acme' }), /takes an agent, its id or undefined/],
    [(world) => world.spawn(worker, { mate: 5 }), /No agent has the id 5 yet/],
    [(world) => world.sum(worker, 'mate'), /cannot be added up/],
    [() => state('boss', reference(firm)), /only a kind's field can/],
  ])('refuses what it cannot hold (%#)', (work, message) => {
    expect(() => inWorld(undefined, work)).toThrow(message);
  });
});

test.each([
  [() => friends.set(0, 2, { trust: 1 }), /no link of "friends" from person 0 to person 2/],
  [() => friends.link(0, 2, { trsut: 1 }), /Did you mean "trust"/],
  [() => friends.link(0, 2, { trust: NaN }), /"trust" of "friends" must be a number/],
  [() => friends.link(0, undefined), /Expected an agent or its id/],
  [() => friends.add(0, 1, { note: 1 }), /has no "note"/],
  [() => friends.connect(person, [[0, 4]]), /Each end of a pair must be a number from 0 to 3/],
  [() => links('friends').count(), /Two sets of links are named "friends"/],
  [() => links('roads', { fields: { from: 0 } }), /cannot have a field "from"/],
  [(world) => world.count(person, friends), /starts from an agent/],
  [(world) => world.find(0).count(person, { via: friends, within: 2 }), /links.within\(hops\)/],
  [(world) => world.find(0).count(person, { via: 'friends' }), /takes links/],
])('a misuse of links is refused (%#)', (work, message) => {
  const setup = (world) => [world.populate(person, 4), friends.connect(person, line), work(world)];
  expect(() => start({ setup, stages: [] })).toThrow(message);
});

test('a field named via is still a field', () => {
  const parcel = kind('parcel', { via: 0 });
  inWorld(undefined, (world) => {
    world.populate(parcel, 3, (i) => ({ via: i % 2 }));
    expect(world.find(0).count(parcel, { via: 0 })).toBe(1);
  });
});

test.each([false, true])(
  'a dense network churns as a set of pairs does (directed: %s)',
  (directed) => {
    const dot = kind('dot', {});
    const dense = links('dense', { directed });
    const keyOf = (a, b) => (directed || a < b ? a * 400 + b : b * 400 + a);
    const pairs = new Set();
    let wrong = 0;
    const churn = ({ random }) => {
      for (let i = 0; i < 100_000; i++) {
        const [a, b] = [random.int(400), random.int(400)];
        const stood = pairs.delete(keyOf(a, b));
        if (random.chance(0.2)) wrong += +(dense.unlink(a, b) !== stood);
        else wrong += +(pairs.add(keyOf(a, b)) && dense.link(a, b) === stood);
      }
    };
    const running = start({ setup: (world) => world.populate(dot, 400), stages: [churn] });
    const network = running.step(4).get(dense);
    expect(network.degree(0)).toBeGreaterThan(256);
    expect([wrong, network.count()]).toEqual([0, pairs.size]);
  },
);
