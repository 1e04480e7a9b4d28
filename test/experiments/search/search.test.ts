import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { checkpoint, kind, machine, model, oneOf, resume, run } from 'pincer';
import { follow, loadPayoffs, loadPlaybook, savePlaybook, team, teamsIn } from 'pincer/strategy';
import { search } from 'pincer/studies';
import { afterAll, expect, test } from 'vitest';
import duel, { STAKES } from './fixtures/duel.js';

const HANDS = ['rock', 'paper', 'scissors', 'straw'];
const quick = { team: 'left', score: 'gain', seed: 1, runs: 4, candidates: 8 };
const chancesIn = ({ strategies, start }) =>
  HANDS.map(
    (hand) => start[Object.keys(start).find((name) => strategies[name].policies[0] === hand)] ?? 0,
  );
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** The true exploitability of what a search found. */
function exploitabilityOf({ playbook, rivalPlaybook }, stakes) {
  const [rows, columns] = [chancesIn(playbook), chancesIn(rivalPlaybook)];
  const most = Math.max(...stakes.map((row) => dot(row, columns)));
  const least = Math.min(
    ...HANDS.map((_, j) =>
      dot(
        rows,
        stakes.map((row) => row[j]),
      ),
    ),
  );
  return (most - least) / 2;
}

test('it finds the known equilibrium of a matrix game', async () => {
  const found = await search(duel, quick);
  const known = [1 / 2, 1 / 3, 1 / 6, 0].map((chance) => expect.closeTo(chance, 9));
  expect([chancesIn(found.playbook), chancesIn(found.rivalPlaybook)]).toEqual([known, known]);
  expect(found.payoffs.plain).toEqual({ plain: 0, 'found-1': -1, 'found-2': 2 });
  expect(found.value.mean).toBeCloseTo(0, 9);
  expect(found.exploitability.high).toBeCloseTo(0, 9);
  expect(found.converged).toBe(true);
});

test('in any matrix game, whichever way the score counts, it ends where neither side can gain', async () => {
  const four = (part) => fc.array(part, { minLength: 4, maxLength: 4 });
  const holds = async (stakes, minimise) => {
    const found = await search(duel, { ...quick, params: { stakes }, minimise, tolerance: 1e-9 });
    const wanted = stakes.map((row) => row.map((stake) => (minimise ? -stake : stake)));
    expect(exploitabilityOf(found, wanted)).toBeCloseTo(0, 8);
    const columns = chancesIn(found.rivalPlaybook);
    expect(found.value.mean).toBeCloseTo(
      dot(
        chancesIn(found.playbook),
        stakes.map((row) => dot(row, columns)),
      ),
      8,
    );
  };
  const games = four(four(fc.integer({ min: -9, max: 9 })));
  await fc.assert(fc.asyncProperty(games, fc.boolean(), holds), { seed: 1, numRuns: 4 });
});

test("with one run for each cell, it finds the value 14/9 of Dresher's Colonel Blotto game", async () => {
  const regiment = kind('regiment', { team: oneOf('blue', 'red'), post: '' });
  const strategies = { split: ['a', 'b'] };
  const obey = follow(strategies, { a: () => 'a', b: () => 'b' });
  const blotto = model('blotto', {
    setup: (world) => world.populate(regiment, 7, (i) => ({ team: i < 4 ? 'blue' : 'red' })),
    stages: [
      ['blue', 'red'].map((name) => team(name, { members: regiment, strategies })),
      regiment.does(({ act }) => act((self) => (self.post = obey(self, 0)))),
    ],
    until: ({ tick }) => tick === 1,
    metrics: {
      taken(world) {
        const at = (post) => {
          const [blue, red] = ['blue', 'red'].map((team) => world.count(regiment, { post, team }));
          return Math.sign(blue - red) * (Math.min(blue, red) + 1);
        };
        return at('a') + at('b');
      },
    },
  });
  const found = await search(blotto, { team: 'blue', score: 'taken', seed: 1, runs: 1 });
  expect([found.value.mean, found.converged]).toEqual([expect.closeTo(14 / 9, 8), true]);
});

test('a search that is cut short says how exploitable it is', async () => {
  const found = await search(duel, { ...quick, rounds: 0 });
  expect(found).toMatchObject({ converged: false, exploitability: { mean: 1, low: 1, high: 1 } });
});

test('luck does not flatter a result: where all strategies are alike, nothing is exploitable', async () => {
  const params = { noise: 1, stakes: STAKES.map((row) => row.map(() => 0)) };
  const all = [];
  for (let seed = 0; seed < 10; seed++)
    all.push(await search(duel, { ...quick, seed, params, runs: 2, rounds: 1 }));
  for (const figure of ['value', 'exploitability'])
    expect(
      all.filter((found) => found[figure].low < 0 && found[figure].high > 0).length,
    ).toBeGreaterThanOrEqual(8);
});

test('against a fixed playbook, it finds the best reply', async () => {
  const right = { strategies: { a: ['rock'], b: ['scissors'] }, start: { a: 1, b: 3 } };
  const found = await search(duel, { ...quick, params: { 'team.right': right } });
  expect([chancesIn(found.playbook), found.rivalPlaybook]).toEqual([[1, 0, 0, 0], undefined]);
  const alone = await search(duel, { ...quick, rival: false });
  expect([chancesIn(alone.playbook), alone.value.mean]).toEqual([[0, 1, 0, 0], 1]);
});

const ant = kind('ant', { did: '' });
const colony = (size, strategies, policies, yieldOf) => {
  const ants = team('ants', { members: ant, strategies, spare: Object.keys(policies) });
  const obey = follow(ants, policies);
  return model('colony', {
    setup: (world) => world.populate(ant, size),
    stages: [ants, ant.does(({ act }) => act((self) => (self.did = obey(self, 0))))],
    until: ({ tick }) => tick === 1,
    metrics: { food: (world) => yieldOf((did) => world.count(ant, { did }) / size) },
  });
};
const forAnts = { team: 'ants', score: 'food', seed: 1, runs: 1 };

test('a large team is searched by shares', async () => {
  const policies = { dig: () => 'dig', carry: () => 'carry', nap: () => 'nap' };
  const nest = colony(60, { idle: ['nap'] }, policies, (part) =>
    Math.min(part('dig') / 7, part('carry') / 3),
  );
  const { playbook } = await search(nest, forAnts);
  const [best] = Object.keys(playbook.start);
  expect(playbook.strategies[best].shares).toEqual({ dig: 0.7, carry: 0.3 });
  expect(loadPlaybook(savePlaybook(playbook))).toEqual(playbook);
});

test('weights are searched too', async () => {
  const work = machine('work', { states: { dig: () => 'dig', nap: () => 'nap' } });
  const nest = colony(15, { even: ['work'] }, { work }, (part) => part('dig'));
  const { value } = await search(nest, {
    ...forAnts,
    runs: 4,
    candidates: 16,
    weights: ['dig', 'nap'],
  });
  expect(value.low).toBeGreaterThan(0.9);
});

test("a team is not given its rival's weights", async () => {
  const bee = kind('bee', {});
  const work = machine('toil', { states: { dig: () => 'dig', nap: () => 'nap' } });
  const strategies = { keen: { policies: ['work'], weights: { dig: 2 } } };
  const ants = team('ants', { members: ant, strategies });
  const bees = team('bees', { members: bee, strategies: { calm: ['hum'] } });
  const meadow = model('meadow', {
    setup: (world) => [world.spawn(ant), world.spawn(bee)],
    stages: [
      ants,
      bees,
      ant.does(({ decide }) => decide(follow(ants, { work }))),
      bee.does(({ decide }) => decide(follow(bees, { hum: () => 'hum' }))),
    ],
    until: ({ tick }) => tick === 2,
    metrics: { food: () => 0 },
  });
  const { rivalPlaybook } = await search(meadow, { ...forAnts, candidates: 4 });
  expect(rivalPlaybook.strategies).toEqual({ calm: { policies: ['hum'] } });
});

test('a team plays a playbook by its chances, as an option or as a parameter', () => {
  const playbook = { strategies: { a: ['dig'], b: ['nap'] }, start: { a: 0.25, b: 0.75 } };
  const own = model('own', { stages: [team('ants', { members: ant, ...playbook })] });
  const other = team('ants', { members: ant, strategies: { c: ['dig', 'nap'] } });
  const bossed = model('bossed', { stages: [other, (world) => other.order(world, 'c')] });
  for (const [nest, params] of [
    [own, {}],
    [bossed, { 'team.ants': playbook }],
  ]) {
    const played = Array.from(
      { length: 400 },
      (_, seed) => teamsIn(run(nest, { seed, params }).step(2)).ants.strategy,
    );
    expect(new Set(played)).toEqual(new Set(['a', 'b']));
    expect(played.filter((name) => name === 'a').length / 400).toBeCloseTo(0.25, 1);
  }
});

test("the order of a playbook's keys does not change what a seed draws", () => {
  const strategies = { a: ['dig'], b: ['nap'] };
  const drawn = (start) => {
    const nest = model('nest', { stages: [team('ants', { members: ant, strategies, start })] });
    return [1, 2, 3, 4].map((seed) => teamsIn(run(nest, { seed }).step()).ants.strategy);
  };
  expect(drawn({ b: 1, a: 1 })).toEqual(drawn({ a: 1, b: 1 }));
});

test('an assignment outlasts a checkpoint, and ends in a run that lacks the parameter', () => {
  const nest = model('nest', {
    setup: (world) => world.spawn(ant),
    stages: [team('ants', { members: ant, strategies: { c: ['dig', 'nap'] } })],
  });
  const first = run(nest, { seed: 1, params: { 'team.ants': ['nap'] } });
  const from = first.step(2);
  const policiesIn = (running) => teamsIn(running.step()).ants.policies;
  expect(policiesIn(resume(nest, checkpoint(first)))).toEqual(['nap']);
  expect(policiesIn(run(nest, { from }))).toEqual(['dig']);
});

test.each([
  [{ team: 'lefty' }, /no team "lefty".*"left"/],
  [{ team: undefined }, /Name the team.*left, right/],
  [{ rival: 'left' }, /its own rival/],
  [{ score: 'gian' }, /no metric "gian".*"gain"/],
  [{ params: { 'team.left': 'plain' } }, /leave out the parameter "team.left"/],
  [{ params: { 'team.right': ['rocks'] } }, /first tick.*no policy "rocks"/],
  [{ params: { stakes: [[0]] } }, /has no score/],
  [{ weights: ['atack'] }, /weighs "atack"/],
  [{ rounds: -1 }, /rounds/],
  [{ round: 3 }, /"round".*"rounds"/],
])('a mistake is named: %j', (change, message) =>
  expect(search(duel, { ...quick, ...change })).rejects.toThrow(message),
);

test.each([
  [{ 'team.lfet': 'plain' }, /no team "lfet".*"left"/],
  [{ 'team.left': 'plian' }, /no strategy "plian".*"plain"/],
  [{ 'team.left': ['rocks'] }, /no policy "rocks".*"rock"/],
  [{ 'team.left': { strategies: { a: ['rock'] }, start: { b: 1 } } }, /"b", which is no strategy/],
])('a bad assignment is named: %j', (params, message) =>
  expect(() => run(duel, { params })).toThrow(message),
);

const scratch = mkdtempSync(join(tmpdir(), 'pincer-search-'));
afterAll(() => rmSync(scratch, { recursive: true }));
const folder = join(scratch, 'found');
const FILE = 'test/experiments/search/fixtures/duel.js';
const pincer = async (...words) => {
  const { stdout } = await promisify(execFile)(process.execPath, [
    'dist/src/cli/main.js',
    ...words,
    '--json',
  ]);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
};

test('the command gives the same on threads, resumes, and writes a playbook that a run plays', async () => {
  const words =
    `--team left --score gain --seed 1 --runs 4 --candidates 8 --set noise=0.1 --workers 2`.split(
      ' ',
    );
  const lines = await pincer('search', FILE, ...words, '--out', folder);
  const { rounds, ...result } = await search(duel, { ...quick, params: { noise: 0.1 } });
  expect(lines).toEqual([...rounds, result]);

  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const journal = read('runs.jsonl');
  expect(await pincer('search', FILE, ...words, '--out', folder)).toEqual(lines);
  expect(read('runs.jsonl')).toBe(journal);
  expect(loadPlaybook(read('playbook.json'))).toEqual(result.playbook);
  expect(loadPayoffs(read('payoffs.json'))).toEqual(result.payoffs);

  const played = await pincer(
    'run',
    FILE,
    '--set',
    `team.left=${join(folder, 'playbook.json')}`,
    '--runs',
    '40',
    '--seed',
    '1',
  );
  expect(new Set(played.map(({ metrics }) => metrics.gain))).toEqual(new Set([0, 1, -2]));
}, 60_000);

test('a sweep varies what a team plays, by name or as JSON', async () => {
  const out = join(scratch, 'varied');
  const vary = ['team.left=["paper"],["scissors"]', 'team.right=plain'].flatMap((text) => [
    '--vary',
    text,
  ]);
  const lines = await pincer('sweep', FILE, ...vary, '--workers', '1', '--out', out);
  expect(lines.map(({ metrics }) => metrics.gain)).toEqual([1, -2]);
  expect(readFileSync(join(out, 'results.csv'), 'utf8')).toMatch(
    /team.left,team.right.*\n.*paper.*plain/,
  );
}, 60_000);
