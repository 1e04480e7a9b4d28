import {
  checkpoint,
  kind,
  loadGame,
  memory,
  model,
  resume,
  run,
  saveGame,
  Snapshot,
  state,
} from 'pincer';
import { loadCheckpoint } from 'pincer/checkpoint';
import pursuit from 'pincer/examples/pursuit';
import { evaluate, noticeSwitches, report, reward, team, teamsIn } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { expect, test } from 'vitest';

const ant = kind('ant', {});
const teams = state('teams', 0);
const ants = team('ants', {
  members: ant,
  strategies: { dig: ['a'], nap: ['b'] },
  evaluation: evaluate(),
});
const nest = (...stages) =>
  model('nest', {
    setup: (world) => world.populate(ant, 2),
    stages: [ants, ant.does(({ act }) => act((self) => reward(self, 1))), ...stages],
  });
const counting = nest(() => teams.add(1));

test("a snapshot lists the model's kinds and states, and none of the engines'", () => {
  const world = run(counting, { seed: 1 }).step(3);
  expect(Object.keys(world.populations)).toEqual(['ant']);
  expect(world.state).toEqual({ teams: 3 });
  expect(ants.get(world).policies).toEqual(['a', 'a']);
});

test.each([
  ['beside', counting, 5],
  ['without', nest(), 0],
])('teams are saved and restored %s a state named "teams"', (_, game, count) => {
  const first = run(game, { seed: 1 });
  first.step(3);
  const second = resume(game, checkpoint(first));
  expect(second.step(2).hash).toBe(first.step(2).hash);
  expect(second.snapshot.get(teams)).toBe(count);
  expect(Object.keys(teamsIn(second.snapshot))).toEqual(['ants']);
});

test.each([counting, nest()])('a saved game keeps its teams: %#', (game) => {
  const first = loadGame(game, null, { seed: 1 });
  first.run.step(3);
  const second = loadGame(game, saveGame(first));
  expect(ants.get(second.run.snapshot).members).toEqual([0, 1]);
  expect(second.run.snapshot.hash).toBe(first.run.snapshot.hash);
});

test.each(['orders', 'reports'])('a memory named "%s" is the model\'s own', (name) => {
  const own = memory(name, 0);
  const busy = ant.does(({ act }) =>
    act((self) => {
      report(self, { agent: 9, state: 'near' });
      own.set(self, own.get(self) + 1);
    }),
  );
  const game = nest(busy);
  const first = loadGame(game, null, { seed: 1 });
  first.run.step(3);
  expect(checkpoint(first.run).replay).toBe(false);
  const second = loadGame(game, saveGame(first)).run.step(2);
  expect(second.populations.ant.memories[name]).toEqual([5, 5]);
  expect(second.hash).toBe(first.run.step(2).hash);
});

test('a state named "teams" stays the model\'s own where there are no teams', () => {
  const clubs = state('teams', { red: { strategy: 'rush' } });
  const league = model('league', { stages: [() => clubs.get()] });
  const first = run(league, { seed: 1 });
  first.step();
  const { snapshot } = resume(league, checkpoint(first));
  expect([snapshot.state, teamsIn(snapshot)]).toEqual([
    { teams: { red: { strategy: 'rush' } } },
    {},
  ]);
});

test('the teams in a checkpoint of 0.1.0 are found, and keep its hash', () => {
  const saved = loadCheckpoint(
    'test/experiments/recording/fixtures/release-0.1.0/pursuit.checkpoint',
  );
  const { snapshot } = resume(pursuit, saved);
  const stored = Snapshot.fromData(snapshot.space, saved.snapshot);
  expect(stored.hash).toBe(saved.hash);
  expect(teamsIn(stored).pursuers.members).toHaveLength(3);
  expect([...Object.keys(stored.populations), ...Object.keys(stored.state)].sort()).toEqual([
    'evader',
    'pursuer',
  ]);
});

test("a team's memory is told from its namesake in data that is stored as 0.1.0 did", () => {
  const own = memory('orders', 0);
  const world = run(nest(ant.does(({ act }) => act((self) => own.set(self, 7))))).step(2);
  const data = world.toData();
  const { memories } = data.populations.find(({ kind }) => kind === 'ant');
  expect(memories.map(({ name }) => name)).toEqual(['$orders', 'orders']);
  ['orders', 'orders#2'].forEach((name, i) => (memories[i].name = name));
  const stored = Snapshot.fromData(world.space, data);
  expect(stored.populations.ant.memories).toEqual(world.populations.ant.memories);
});

test('noticeSwitches() is fused in a chain, so a checkpoint needs no replay', () => {
  const heard = [];
  const belief = (_, tick) => ({ tick, best: tick < 4 ? 'rush' : 'hold', confidence: 1, since: 0 });
  const listen = ant.does(({ decide, act }) =>
    pipe(
      decide(belief),
      noticeSwitches(),
      act((_, { tick, to }) => heard.push([tick, to])),
    ),
  );
  const running = run(model('post', { setup: (world) => world.spawn(ant), stages: [listen] }));
  running.step(6);
  expect(heard).toEqual([
    [1, 'rush'],
    [4, 'hold'],
  ]);
  expect([listen.fused, checkpoint(running).replay]).toEqual([true, false]);
});
