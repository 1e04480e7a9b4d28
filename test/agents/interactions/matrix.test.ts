import {
  checkpoint,
  continuous,
  kind,
  machine,
  obstacles,
  resume,
  sequential,
  simultaneous,
  vec2,
  vec3,
} from 'pincer';
import { family, interaction, matrix, operative } from 'pincer/interactions';
import { follow, team } from 'pincer/strategy';
import { given } from 'pincer/testing';
import { map, pipe } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { anywhere, at, deer, evenly, expectShares, hare, hunter, start } from './support.js';

/** Interactions whose one action writes their name in a log. */
function journal(options) {
  const log = [];
  const names = Object.keys(options);
  const primitives = Object.fromEntries(names.map((name) => [name, () => log.push(name)]));
  const made = names.map((name) => [name, interaction(name, { actions: name, ...options[name] })]);
  return { log, primitives: { ...primitives, never: () => false }, ...Object.fromEntries(made) };
}

const alone = (world) => world.spawn(hunter);
const Eat = interaction('Eat', { trigger: 'hungry', actions: ['digest', 'target:die'] });
const Rest = interaction('Rest', { actions: 'rest' });
const hunters = family(hunter, {
  hungry: (self) => self.energy < 2,
  digest: (self) => self.energy++,
  rest: (self) => (self.energy -= 0.5),
});
const families = { hunters, hares: family(hare), deer: family(deer) };

describe('updates', () => {
  test('all run, by priority, until an exclusive one, which leaves the turn intact', () => {
    const { log, primitives, a, b, c, d, e } = journal({
      a: {},
      b: { trigger: 'never', exclusive: true },
      c: { exclusive: true },
      d: {},
      e: {},
    });
    const row = { update: [d(0), c(1), b(2), a(3)], alone: e(9) };
    start(matrix('m', { all: family(hunter, primitives) }, { all: row }), alone).step();
    expect(log).toEqual(['a', 'c', 'e']);
  });

  test('of one priority come in random order', () => {
    const { log, primitives, a, b } = journal({ a: {}, b: {} });
    start(
      matrix('m', { all: family(hunter, primitives) }, { all: { update: [a(0), b(0)] } }),
      alone,
    ).step(2000);
    expectShares(log.join('').match(/../g), evenly('ab', 'ba'));
  });

  test('of everyone come before any interaction, and end with death', () => {
    const { log, primitives, a, b, end } = journal({ a: {}, b: {}, end: { actions: 'die' } });
    const table = matrix(
      'm',
      { hunters: family(hunter, primitives), hares: family(hare, primitives) },
      { hunters: { update: a(0), alone: b(0) }, hares: { update: [end(1), a(0)], alone: b(0) } },
    );
    start(table, (world) => [hunter, hare].forEach((kind) => world.populate(kind, 4))).step();
    expect(log.join('')).toBe('aaaabbbb');
  });
});

describe('a turn', () => {
  test('runs actions from left to right: the source’s once on a list, the target’s on each', () => {
    const log = [];
    const Blast = interaction('Blast', { actions: ['target:duck', 'bang', 'target:die'] });
    const table = matrix(
      'm',
      {
        hunters: family(hunter, { bang: (self, all) => log.push(`bang ${all.length}`) }),
        hares: family(hare, { duck: (self, source) => log.push(`duck ${source.kind}`) }),
      },
      { hunters: { hares: Blast(0, { within: Infinity, policy: 'all' }) } },
    );
    const world = start(table, (world) =>
      [hunter, hare, hare].forEach((k) => world.spawn(k)),
    ).step();
    expect(log).toEqual(['duck hunter', 'duck hunter', 'bang 2']);
    expect(world.count(hare)).toBe(0);
  });

  test('can run a state machine', () => {
    const log = [];
    const gait = machine('gait', {
      states: {
        walk: { do: () => log.push('walk'), to: { run: 1 } },
        run: { do: () => log.push('run'), to: { walk: 1 } },
      },
    });
    const Go = interaction('Go', { actions: 'gait' });
    start(matrix('m', { all: family(hunter, { gait }) }, { all: { alone: Go(0) } }), alone).step(3);
    expect(log).toEqual(['run', 'walk', 'run']);
  });

  test('the newborn neither act nor are exclusive targets until the next tick', () => {
    const { log, primitives, grab, idle } = journal({ grab: { exclusive: true }, idle: {} });
    const Breed = interaction('Breed', { actions: 'breed' });
    const breed = ({ world }) => world.tick === 1 && world.spawn(hare);
    const table = matrix(
      'm',
      { hunters: family(hunter, { ...primitives, breed }), hares: family(hare, primitives) },
      { hunters: { update: Breed(0), hares: grab(0, anywhere) }, hares: { alone: idle(0) } },
    );
    const running = start(table, alone);
    running.step();
    expect(log).toEqual([]);
    running.step();
    expect(log).toHaveLength(1);
  });

  test('asks a leading test of self alone once, and one that takes a target for each', () => {
    const asked = [];
    const Look = interaction('Look', { trigger: ['mine', 'ours', 'mine'] });
    const primitives = {
      mine: (self) => asked.push(self.kind) > 0,
      ours: (self, other) => asked.push(other.kind) > 0,
    };
    const table = matrix(
      'm',
      { ...families, hunters: family(hunter, primitives) },
      { hunters: { hares: Look(0, anywhere) } },
    );
    start(table, (world) => [hunter, hare, hare].forEach((kind) => world.spawn(kind))).step();
    expect(asked).toEqual(['hunter', 'hare', 'hunter', 'hare', 'hunter']);
  });
});

test.each([
  [{}, [1, 2, 3, 4]],
  [2, [1, 2]],
  [{ fov: Math.PI / 2 }, [1, 3]],
  [{ visible: true }, [1, 2, 4]],
  [{ where: (self, other) => other.id % 2 === 0 }, [2, 4]],
])('the perception %j finds %j', (perception, expected) => {
  let seen;
  const Look = interaction('Look', { actions: 'note' });
  const note = (self, all) => (seen = all.map(({ id }) => id).sort());
  const rows = { hunters: { hares: Look(0, { within: 5, policy: 'all' }) } };
  const table = matrix('m', { ...families, hunters: family(hunter, { note }, perception) }, rows);
  const terrain = obstacles([{ centre: { x: 13, y: 10 }, radius: 0.5 }]);
  const setup = (world) => {
    world.spawn(hunter, at(10, 10));
    for (const place of [at(12, 10), at(9, 10), at(14, 10), at(10, 15), at(10, 16)])
      world.spawn(hare, place);
  };
  start(table, setup, { space: continuous({ size: [20, 20], terrain }) }).step();
  expect(seen).toEqual(expected);
});

test.each([
  [{ same: 'team' }, [1]],
  [{ different: 'team' }, [2]],
])('the perception %j finds %j, and those that are on no side', (perception, expected) => {
  const player = kind('player', { position: vec2(), team: 'red' });
  const seen = { player: [], hare: [] };
  const note = (self, all) => self.id === 0 && all.forEach(({ id, kind }) => seen[kind].push(id));
  const Look = interaction('Look', { actions: 'note' })(0, { within: 5, policy: 'all' });
  const sides = { players: family(player, { note }, perception), hares: family(hare) };
  for (const column of ['players', 'hares'])
    start(matrix('m', sides, { players: { [column]: Look } }), (world) => {
      for (const team of ['red', 'red', 'blue']) world.spawn(player, { team, ...at(1, 1) });
      world.spawn(hare, at(1, 1));
    }).step();
  expect(seen).toEqual({ player: expected, hare: [3] });
  expect(() => family(player, {}, { same: 'taem' })).toThrow('Did you mean "team"?');
});

describe('changes during a run', () => {
  const Leave = interaction('Leave', { actions: 'die' });
  const table = matrix('m', families, { hunters: { alone: Rest(0) } });
  const commands = {
    hunt: () => table.add({ hunters: { hares: Eat(1, anywhere) } }),
    wake: () => table.remove({ hunters: { alone: Rest(0) } }),
    flee: () => table.add({ deer: { alone: Leave(0) } }),
    edit: (world, lines) => table.edit(lines),
  };
  const setup = (world) => [hunter, hare, hare, hare, deer].forEach((kind) => world.spawn(kind));
  const meadow = () => start(table, setup, { commands });
  const names = (world) => table.assignations(world).map(({ interaction }) => interaction.name);

  test('belong to that run alone', () => {
    const [changed, other] = [meadow(), meadow()];
    for (const command of ['hunt', 'hunt', 'wake', 'flee']) changed.send(command);
    for (let tick = 0; tick < 4; tick++) for (const running of [changed, other]) running.step();
    const outcome = ({ snapshot }) => [
      snapshot.sum(hunter, 'energy'),
      snapshot.count(hare),
      snapshot.count(deer),
    ];
    expect(outcome(changed)).toEqual([2, 1, 0]);
    expect(outcome(other)).toEqual([-2, 3, 1]);
    expect(names(changed.snapshot)).toEqual(['Eat', 'Leave']);
    expect(names()).toEqual(['Rest']);
  });

  test('are in the snapshot, so the run resumes exactly', () => {
    const running = meadow();
    running.send('hunt');
    running.step();
    const resumed = resume(running.model, structuredClone(checkpoint(running)));
    expect(resumed.step(5).hash).toBe(running.step(5).hash);
    expect(resumed.snapshot.count(hare)).toBe(0);
  });

  test('may be lines of a file, and a wrong one is refused', () => {
    const running = meadow();
    const refusals = [];
    running.refusal$.subscribe((refusal) => refusals.push(refusal));
    running.send('edit', '-hunters rest 0\n+HUNTERS Rest 5 UPDATE');
    running.send('edit', 'hunters Rust 0');
    expect(table.assignations(running.step())).toMatchObject([{ priority: 5, update: true }]);
    expect(refusals).toMatchObject([{ reason: expect.stringContaining('Did you mean "Rest"?') }]);
    expect(() => table.check('hares Rest 0')).toThrow('matrix:1: Family "hares" has no primitive');
  });
});

describe('as a decider', () => {
  const hunting = matrix('hunting', families, {
    hunters: { alone: Rest(0), hares: Eat(3, anywhere), deer: Eat(4, anywhere) },
  });
  const setup = (world) => [hunter, hare, deer, deer].forEach((kind) => world.spawn(kind));

  test('it reads its input, and passes on what it did', () => {
    const Run = interaction('Run', { trigger: 'alarmed' });
    const alarmed = (self, other, noise) => noise > 5;
    const table = matrix('m', { hares: family(hare, { alarmed }) }, { hares: { alone: Run(2) } });
    given('qlql', { q: 1, l: 9 })
      .through(hare, ({ decide }) => decide(table), { sequential: true })
      .expect('-r-r', { r: { interaction: 'Run', priority: 2, targets: [] } });
  });

  test('it gives the same run, fused or not', () => {
    const hashOf = (chain) =>
      start(hunting, setup, { stages: [sequential(hunter.does(chain))] }).step(9).hash;
    expect(
      hashOf(({ decide }) =>
        pipe(
          map((x) => x),
          decide(hunting),
        ),
      ),
    ).toBe(hashOf(({ decide }) => decide(hunting)));
  });

  test('it is a policy that a team hands out, with its own updates', () => {
    const resting = matrix('resting', families, { hunters: { update: Rest(0), alone: Rest(0) } });
    const pack = team('pack', { members: hunter, strategies: { split: ['hunting', 'resting'] } });
    const obey = hunter.does(({ decide }) => decide(follow(pack, { hunting, resting })));
    const both = (world) => [hunter, hunter, deer, deer].forEach((kind) => world.spawn(kind));
    const world = start(hunting, both, { stages: [pack, sequential(obey)] }).step(2);
    expect(world.all(hunter).map(({ energy }) => energy)).toEqual([2, -2]);
    expect(() => simultaneous(obey)).toThrow(/matrix "hunting".*sequential/);
  });

  test('an exclusive interaction uses up a turn in another matrix, and in a plain chain', () => {
    const { log, primitives, grab, idle } = journal({ grab: { exclusive: true }, idle: {} });
    const all = { hunters: family(hunter, primitives), hares: family(hare, primitives) };
    const grabbing = matrix('grabbing', all, { hunters: { hares: grab(0, anywhere) } });
    const idling = matrix('idling', all, { hares: { alone: idle(0) } });
    const free = hare.does(({ when, act }) =>
      pipe(
        when(operative),
        act(() => log.push('free')),
      ),
    );
    const three = (world) => [hunter, hare, hare].forEach((kind) => world.spawn(kind));
    start(grabbing, three, { stages: [grabbing, free, idling] }).step();
    expect(log).toEqual(['grab', 'free', 'idle']);
  });

  test('asked why, it shows the realizable tuples and the one chosen', () => {
    const running = start(hunting, setup);
    const reasons = [];
    running.inspect(0).subscribe((trace) => reasons.push(...trace.reasons));
    const [left] = running.step().all(deer);
    running.step(2);
    const eat = (id) => ({ interaction: 'Eat', priority: 4, targets: [{ family: 'deer', id }] });
    const eaten = 5 - left.id;
    expect(reasons[0]).toEqual({
      by: 'interactions',
      name: 'hunting',
      summary: `Eat deer ${eaten} at priority 4, out of 2 possibilities`,
      detail: { realizable: [eat(2), eat(3)], unrealizable: [], chosen: eat(eaten) },
    });
    expect(reasons[2].summary).toBe('Rest at priority 0');
    expect(reasons[2].detail.unrealizable).toMatchObject(
      ['deer', 'hares'].map((target) => ({ target, because: 'it fails the test "hungry"' })),
    );
  });

  test('it prints as a table', () => {
    expect(String(hunting).split('\n')).toEqual([
      'source  │ alone    │ hares        │ deer',
      '────────┼──────────┼──────────────┼─────────────',
      'hunters │ Rest (0) │ Eat (3, d=∞) │ Eat (4, d=∞)',
    ]);
  });
});

describe('a mistake is refused with its remedy', () => {
  const build = (row, options) => () => matrix('m', families, { hunters: row }, options);
  const step = (primitives) => () => {
    const rows = { all: { alone: Eat(0) } };
    start(matrix('m', { all: family(hunter, primitives) }, rows), alone).step();
  };
  const resting = matrix('m', families, { hunters: { alone: Rest(0) } });
  const stray = interaction('Rest', {});
  test.each([
    [() => matrix('m', families, { hunter: {} }), 'no family "hunter". Did you mean "hunters"?'],
    [build({ hare: [] }), 'Did you mean "hares"?'],
    [build({ alone: Rest }), 'Call an interaction with its priority'],
    [build({ alone: Rest(NaN) }), 'hunters.alone: the priority of Rest must be a finite number'],
    [build({ hares: Eat(1) }), 'Write Eat(1, { within: 1 })'],
    [build({ alone: Eat(1, anywhere) }), 'Eat has no target here'],
    [build({ hares: Eat(1, { within: -1 }) }), 'the distance of Eat must be a number of 0 or more'],
    [build({ hares: Eat(1, { within: 1, policy: 'bset:x' }) }), 'no target policy "bset"'],
    [build({ hares: Eat(1, { within: 1, policy: 'best:fat' }) }), '"hares" has no primitive "fat"'],
    [build({ alone: interaction('Nap', { actions: 'rast' })(0) }), 'Did you mean "rest"?'],
    [build({ alone: [Rest(0), stray(1)] }), 'Two interactions are named "Rest"'],
    [build({}, { metric: 'euclidian' }), 'Did you mean "euclidean"?'],
    [() => Eat(1, 2), 'Eat(1, { within: 2 })'],
    [() => interaction('Nap', { action: 'rest' }), 'Did you mean "actions"?'],
    [() => interaction('Nap', { actions: 'not:rest' }), 'An action cannot be negated'],
    [() => interaction('Nap', { trigger: 'tired safe' }), 'is not one primitive'],
    [() => interaction('Nap', { trigger: () => true }), 'Give code to family()'],
    [() => matrix('m', { hares: hare }, {}), 'must be made with family()'],
    [() => matrix('m', { alone: hunters }, {}), 'Give the family another name'],
    [() => matrix('m', { hunters, more: hunters }, {}), 'both of kind "hunter"'],
    [() => family(hare, { tired: true }), 'Give it a function'],
    [() => family(hare, {}, { fov: 1 }), 'give the kind a heading'],
    [step({ hungry: () => 1, digest() {} }), 'hunter 0: "hungry" is used as a test'],
    [step({ hungry: () => true, async digest() {} }), 'cannot wait for a promise'],
    [() => resting.add({}), 'only inside a running model'],
  ])('case %#', (mistake, message) => expect(mistake).toThrow(message));
});

test('a climbing source looks along its course', () => {
  const hawk = kind('hawk', { position: vec3(), velocity: vec3(), heading: 0 });
  const seen = new Map();
  const Look = interaction('Look', { actions: 'note' });
  const note = (self, all) => seen.set(self.id, all.map(({ id }) => id).sort());
  const rows = { hawks: { hawks: Look(0, { within: 9, policy: 'all' }) } };
  const table = matrix('m', { hawks: family(hawk, { note }, { fov: 0.5 }) }, rows);
  const setup = (world) => {
    world.spawn(hawk, { velocity: { x: 1, y: 0, z: 1 } });
    for (const z of [0, 5]) world.spawn(hawk, { position: { x: 5, y: 0, z } });
  };
  start(table, setup, { space: continuous({ dimensions: 3 }), stages: [table] }).step();
  expect(seen.get(0)).toEqual([2]);
});

test('a matrix stands in stages as it is', () => {
  const Leave = interaction('Leave', { actions: 'die' });
  const leaving = matrix('m', families, { hunters: { alone: Leave(0) } });
  const running = start(leaving, (world) => world.spawn(hunter), { stages: [leaving] });
  expect([running.snapshot.count(hunter), running.step().count(hunter)]).toEqual([1, 0]);
});
