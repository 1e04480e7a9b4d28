// The five ways to decide share four habits: a name, `{ kind }`, `stateOf` and reasons.
import { checkpoint, kind, machine, model, resume, run, sequential, vec2 } from 'pincer';
import { dynamics } from 'pincer/dynamical';
import { family, interaction, matrix } from 'pincer/interactions';
import { rules } from 'pincer/rules';
import { drive, followPath, pointMass, priority, wander } from 'pincer/steering';
import { describe, expect, test } from 'vitest';

const ant = kind('ant', { position: vec2(), velocity: vec2() });
const legs = pointMass({ maxSpeed: 1, maxForce: 10 });
const Rest = interaction('Rest', {});
const path = [0, 50].map((x) => ({ x, y: 0 }));

const WAYS = [
  {
    by: 'machine',
    make: (name, kind) => machine(name, { kind, states: { sit: { to: { go: 1 } }, go: () => 1 } }),
    before: undefined,
    after: 'go',
  },
  {
    by: 'steering',
    make: (name, kind) => drive(name, { kind }, legs, followPath(path)),
    before: { followPath: { passed: 0 } },
    after: { followPath: { passed: 1 } },
  },
  {
    by: 'interactions',
    make: (name, kind) => matrix(name, { ants: family({ kind }) }, { ants: { alone: Rest(0) } }),
    before: { interactedAt: undefined },
    after: { interactedAt: 2 },
  },
  {
    by: 'rules',
    make: (name, kind) =>
      rules(name, { kind, remembered: { nest: 0 } }, (rule) => [rule('note').assert('nest', 7)]),
    before: { nest: [] },
    after: { nest: [7] },
  },
  {
    by: 'dynamics',
    make: (name, kind) =>
      dynamics(name, {
        kind,
        variables: { hunger: 0 },
        coefficients: { rate: 3 },
        flow: { hunger: (v) => v.rate },
      }),
    before: { mode: undefined, values: { hunger: 0, rate: 3 } },
    after: { mode: 'main', values: { hunger: 6, rate: 3 } },
  },
];

/** A nest of two ants, which run each decider in turn and then `watch`. */
const nestOf = (deciders, watch = () => {}) =>
  model('nest', {
    step: 1,
    setup: (world) => [world.spawn(ant), world.spawn(ant)],
    stages: [...deciders, watch].map((each) => sequential(ant.does(({ act }) => act(each)))),
  });

describe.each(WAYS)('$by', ({ by, make, before, after }) => {
  test('has the name that it was given', () => {
    expect(make('mind', ant).name).toBe('mind');
    expect(() => make('', ant)).toThrow(/needs a name/);
  });

  test('takes { kind }, and refuses what is no kind', () => {
    expect(() => make('mind', 'ant')).toThrow(/made with kind\(\)/);
  });

  test('gives the same state from a live agent and from a snapshot', () => {
    const mind = make('mind', ant);
    let live;
    const nest = nestOf([mind], (self) => void (live = mind.stateOf(self)));
    const running = run(nest, { seed: 1 });
    const first = running.snapshot;
    const last = running.step(2);
    const [{ id }, copy] = last.all(ant);
    expect(live).toEqual(after);
    expect(mind.stateOf(copy, last)).toEqual(after);
    expect(mind.stateOf(id, last)).toEqual(after);
    expect(mind.stateOf(id, first)).toEqual(before);
    expect(Object.isFrozen(mind.stateOf(id, last))).toBe(true);
    expect(mind.stateOf(id, resume(nest, checkpoint(running)).snapshot)).toEqual(after);
  });

  test('says what stateOf needs', () => {
    const mind = make('mind', ant);
    const running = run(nestOf([mind]));
    const [copy] = running.step().all(ant);
    expect(() => mind.stateOf(copy)).toThrow(/"mind".*stateOf\(agent, snapshot\)/);
    expect(() => mind.stateOf(copy, running)).toThrow(/run\.snapshot/);
    expect(() => mind.stateOf(99, running.snapshot)).toThrow(/no agent 99 at tick 1/);
  });

  test('gives reasons under its name, without changing the run', () => {
    const nest = nestOf([make('mind', ant)]);
    const running = run(nest, { seed: 1 });
    const reasons = [];
    running.inspect(running.snapshot.all(ant)[0].id).subscribe((it) => reasons.push(...it.reasons));
    expect(running.step(2).hash).toBe(run(nest, { seed: 1 }).step(2).hash);
    expect(reasons.length).toBeGreaterThan(1);
    for (const reason of reasons)
      expect(reason).toEqual({
        by,
        name: 'mind',
        summary: expect.any(String),
        detail: expect.any(Object),
      });
  });
});

test("steering's state holds that of each behaviour and machine in it", () => {
  const mood = machine('mood', { states: { roam: wander() } });
  const walk = drive(legs, priority(mood, wander()));
  const snapshot = run(nestOf([walk]), { seed: 1 }).step();
  expect(walk.name).toBe('steering');
  expect(walk.stateOf(snapshot.all(ant)[0], snapshot)).toEqual({
    mood: 'roam',
    wander: { left: expect.any(Number), up: 0 },
  });
});

test('a snapshot does not guess between two deciders of one name', () => {
  const twins = ['a', 'b'].map((state) => machine('twin', { states: { [state]: () => 1 } }));
  const snapshot = run(nestOf(twins)).step();
  expect(() => twins[1].stateOf(snapshot.all(ant)[0], snapshot)).toThrow(/both named "twin"/);
});

test('stateOf can be given to map', () => {
  const mood = machine('mood', { states: { calm: () => 1 } });
  let states;
  run(nestOf([mood], (self) => void (states = self.world.all(ant).map(mood.stateOf)))).step();
  expect(states).toEqual(['calm', 'calm']);
});

describe('stateOf of a machine', () => {
  const mood = machine('mood', { states: { sit: () => 1 } });
  const stepped = (turn) => {
    const stages = [ant.does(({ act }) => act(turn))];
    return run(model('pair', { setup: (world) => world.populate(ant, 2), stages })).step();
  };

  test("does not pass off a namesake's state as its own", () => {
    const namesake = machine('mood', { states: { run: () => 1 } });
    expect(() => namesake.stateOf(0, stepped(mood))).toThrow(/"sit".*none of its states/);
  });

  test("says why it cannot read a neighbour's in a simultaneous stage", () => {
    expect(() => stepped((self) => mood.stateOf(self.nearest(ant)))).toThrow(/reads only its own/);
  });
});
