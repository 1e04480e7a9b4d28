import { inspect } from 'node:util';
import { after, kind, machine, model, run, sequential, weighted } from 'pincer';
import { dynamics, navigation } from 'pincer/dynamical';
import { box, controlled, discrete, environment } from 'pincer/environment';
import { cells, family, interaction, matrix } from 'pincer/interactions';
import { expose, frames, look, sightFrom, view } from 'pincer/live';
import { rules } from 'pincer/rules';
import * as steering from 'pincer/steering';
import * as strategy from 'pincer/strategy';
import { given } from 'pincer/testing';
import { of } from 'rxjs';
import { expect, test } from 'vitest';
import { start } from '../helpers.js';
import { agent, arena, at, LIMITS } from './steering/arena.js';

const { alignment, drive, followPath, pointMass, seek, wander } = steering;
const { aimedAt, bayesFilter, evaluate, learnLibrary, library, select, team } = strategy;
const ant = kind('ant', { level: 0 });
const idle = () => 'idle';
const states = { a: idle, b: idle };
const body = pointMass(LIMITS);
const nest = model('nest', { size: 1 }, () => ({
  stages: [],
  metrics: { count: () => 0 },
  commands: { move: idle },
}));
const controls = { agents: ant, actions: discrete(2), observe: idle, reward: () => 0 };
const table = { home: { home: 1 } };
const playbook = { policies: { stay: table }, strategies: { hold: ['stay'] } };
const Rest = interaction('Rest', {});

const turn = (decider) => run(arena(decider), { seed: 1 }).step();
const decideBy = (decider) =>
  given('a')
    .through(ant, ({ decide }) => decide(decider))
    .expect('');
/** The agents that a team has seen of `rival`, when its member names `side`. */
function watched(side, rival = 'red') {
  const inference = { [rival]: strategy.inferStrategy(playbook) };
  const blue = team('blue', { members: ant, strategies: { all: ['a'] }, inference });
  const tell = ant.does(({ act }) =>
    act((self) => strategy.report(self, { agent: 7, state: 'home', team: side })),
  );
  const snapshot = start({ setup: (world) => world.spawn(ant), stages: [blue, tell] }).step(3);
  return Object.keys(blue.get(snapshot).rivals[rival].policies);
}
function choose(options) {
  let outcome;
  of({
    time: 0,
    strategy: 'rush',
    strategies: ['rush', 'hold'],
    rivals: { red: { belief: { rush: 1, hold: 0 } } },
  })
    .pipe(select(options))
    .subscribe({ error: (error) => (outcome = error) });
  if (outcome) throw outcome;
}

test.each([
  [() => drive(body, seek(at(1, 1)), wander()), 'blend() or priority()'],
  [() => seek(at(1, 1), { within: 3 }), 'seek() has no use for its argument 2'],
  [() => alignment(() => [], { within: 3 }), 'near(kind, 10)'],
  [() => followPath([at(1, 1)], { loop: 'false' }), '"loop" of followPath() must be true or false'],
  [() => machine('m', { states }, { to: {} }), 'beside `states`'],
  [
    () => machine('m', { states: { a: { to: idle } } }),
    '"to" of Machine "m": state "a" must be a plain',
  ],
  [() => machine('m', { states, weights: [1, 2] }), 'must be a plain object'],
  [() => decideBy(machine('m', { states, weights: () => ({ c: 2 }) })), 'has no "c"'],
  [() => weighted(machine('m', { states }), () => ({ a: 2 })), 'not a function'],
  [() => decideBy(weighted(idle, { noSuchState: 2 })), 'has no "noSuchState"'],
  [
    () =>
      decideBy(
        machine('m', { states: { a: { to: { a: (self, input) => after(1)(self, input) } } } }),
      ),
    'after() needs the time',
  ],
  [() => dynamics('d', ant, { to: idle }), '"to" of Dynamics "d" must be a plain object'],
  [() => dynamics('d', ant, { multiplier: 2 }), 'only to activations'],
  [() => dynamics('d', ant, { margin: 2 }), 'the margin is for tasks'],
  [
    () => decideBy(dynamics('d', ant, { modes: { a: { to: { b: (v) => v.levl > 1 } }, b: {} } })),
    'Did you mean "level"?',
  ],
  [
    () =>
      decideBy(
        dynamics('d', ant, {
          modes: { a: { to: { b: (v, self) => self.random.chance(0) } }, b: {} },
        }),
      ),
    'Draw it in an input',
  ],
  [() => watched('Red'), 'Spell them alike'],
  [() => family(ant, 3), 'The primitives of "ant" must be a plain object'],
  [() => family(ant, {}, { visible: 'no' }), 'true or false'],
  [() => interaction('Eat', { exclusive: 'no' }), 'true or false'],
  [() => interaction('Eat', { trigger: { anyOf: ['a'], allOf: ['b'] } }), 'has no "allOf"'],
  [() => rules('r', { sensed: ['wolf'] }, () => []), '"sensed" of Rule base "r" must be a plain'],
  [() => evaluate({ explore: 'no' }), 'true or false'],
  [() => select({ explore: true, learn: false }), 'cannot explore unless it learns'],
  [
    () => choose({ payoffs: { rush: { rush: 0, hold: 1 }, hold: { rsh: 1, hold: 0 } } }),
    'Did you mean "rush"?',
  ],
  [
    () => choose({ payoffs: { rush: { rush: 0 }, hld: { rush: 1 } }, learn: true }),
    'Did you mean "hold"?',
  ],
  [
    () => team('red', { members: ant, strategies: { all: ['a'] }, spare: 'guard' }),
    'a list of names',
  ],
  [
    () => library({ ...playbook, policies: { stay: table, aim: aimedAt(() => 0) } }),
    'policies.aim gives densities',
  ],
  [() => learnLibrary([], playbook), 'Leave them out'],
  [() => strategy.loadLibrary('{}', { noise: 0.1 }), 'has no "noise"'],
  [() => strategy.inferTeams(playbook, { window: 5 }), 'Give options to the matcher'],
  [() => discrete(3, 1), 'counts from 0'],
  [() => box([0], [1], [4]), 'its shape'],
  [() => controlled(0), 'must be a function'],
  [() => environment(nest, { ...controls, agents: [] }), 'needs agents'],
  [() => environment(nest, { ...controls, params: 3 }), '"params" of environment()'],
  [
    () =>
      given('a')
        .through(ant, () => (x) => x, { steps: 1 })
        .expect('a'),
    'Did you mean "step"?',
  ],
  [
    () =>
      given('a')
        .through(ant, () => (x) => x, { fields: [{}, {}] })
        .expect('a'),
    'fields for 2 agents',
  ],
  [() => frames({ include: 'route' }), 'a list of names'],
  [() => sightFrom({}, at(0, 0), { radius: 3 }), 'has no "radius"'],
  [() => sightFrom({}, at(0, 0), { fov: 90 }), '"fov" of sightFrom()'],
  [() => look(ant, { trail: true }), '"trail" of'],
  [
    () => view(nest, { study: { vary: 'sise', values: [1], games: 1, metric: 'count' } }),
    'Did you mean "size"?',
  ],
  [() => expose(nest, { view: view(nest, { charts: { cuont: 'red' } }) }), 'Did you mean "count"?'],
  [() => expose(nest, { view: view(nest, { keys: 'mvoe' }) }), 'Did you mean "move"?'],
  [() => expose(nest, { seed: 1, replay: { seed: '2' } }), 'its own seed'],
])('what would be ignored is refused: %#', (call, message) => expect(call).toThrow(message));

test.each([
  () => machine('m', { states: { a: () => undefined } }),
  () => dynamics('d', agent, { do: () => undefined }),
  () => navigation('n', { target: at(1, 1) }),
  () => followPath([at(1, 1)]),
  () => rules('r', { remembered: { seen: false } }, () => []),
])('a decider that remembers is refused if made in each turn: %s', (make) => {
  expect(() => turn((self, input) => make()(self, input))).toThrow('Make it once, outside');
});

test('a callback may build a machine for another run', () => {
  const inner = () => decideBy(machine('m', { states: { a: () => undefined } }));
  expect(turn(() => void inner()).tick).toBe(1);
});

test('a report may name its team by a number', () => {
  expect(watched(2, '2')).toEqual(['7']);
});

test('the variables of a dynamics can be printed, and a reset may draw', () => {
  const reset = { level: (v, self) => self.random.between(1, 2) };
  const a = { to: { b: { when: (v) => inspect(v) !== '', reset } } };
  expect(
    decideBy(dynamics('d', ant, { modes: { a, b: {} }, do: () => undefined })).all(ant)[0].level,
  ).toBeGreaterThan(1);
});

test('a list of targets maps to behaviours', () => {
  expect([at(1, 1), at(2, 2)].map(seek)).toHaveLength(2);
});

test('a radius is the perception of cells too', () => {
  expect(cells({}, 3).perception).toEqual({ within: 3 });
});

test('cells that could never take their turns are refused', () => {
  const rest = matrix(
    'rest',
    { ants: family(ant), ground: cells() },
    { ground: { alone: Rest(0) } },
  );
  const stages = [sequential(ant.does(({ decide }) => decide(rest)))];
  expect(() => start({ setup: (world) => world.spawn(ant), stages }).step()).toThrow(
    'Cells take no turns in a decider',
  );
});

test('a rule that delegates to drive() ends the cycle', () => {
  const [east, north] = [at(9, 0), at(0, 9)].map((goal) => drive(body, seek(goal)));
  const mind = rules('mind', {}, (rule) => [
    rule('east', 1).delegate(east),
    rule('north').delegate(north),
  ]);
  const velocityBy = (decider) =>
    start({
      step: 0.1,
      setup: (world) => world.spawn(agent),
      stages: [agent.does(({ act }) => act(decider))],
    })
      .step()
      .all(agent)[0].velocity;
  expect(velocityBy(mind)).toEqual(at(1, 0));
});

test('a state of null is no sighting, and an object is refused', () => {
  const see = (state) => {
    const filter = bayesFilter({ ...playbook, stateOf: () => state });
    return filter.step(filter.initial, { tick: 0, agent: 1 }).newStates;
  };
  expect(see(null)).toEqual([]);
  expect(() => see({ x: 1 })).toThrow('must be a name or a number');
});

test('paused holds a run that is playing', () => {
  const running = run(nest).play();
  const channel = new MessageChannel().port1;
  expose(running, { paused: true, channel }).close();
  channel.close();
  expect(running.playing).toBe(false);
});
