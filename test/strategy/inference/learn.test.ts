import { Random } from 'pincer';
import { bayesFilter, discover, learnLibrary } from 'pincer/strategy';
import { expect, test } from 'vitest';
import {
  beliefsOf,
  holding,
  play,
  randomLibrary,
  rowsOf,
  stateAfter,
} from '../../../bench/inference/synthetic.js';
import { framesFrom, playbook, rushing } from './playbook.js';

function matches(library, { ticks = 400, each = 5, seen = 1 } = {}) {
  const random = new Random('lessons');
  return Object.keys(library.strategies).flatMap((strategy) =>
    Array.from({ length: each }, (_, i) =>
      rowsOf(play(random, library, { ticks, plan: holding(strategy), seen }), `${strategy} ${i}`),
    ).flat(),
  );
}

function expectTable(learned, truth, within) {
  for (const from in truth)
    for (const to in truth[from])
      expect(Math.abs(learned[from][to] - truth[from][to])).toBeLessThan(within);
}

test.each([1, 0.3])(
  'tables and roles are recovered from shuffled rows, %d of them seen',
  (seen) => {
    const learned = learnLibrary(new Random(1).shuffled(matches(playbook, { seen, ticks: 1500 })));
    expect(learned.strategies).toEqual({
      rush: ['anchor', 'runner', 'runner'],
      hold: ['anchor', 'anchor', 'runner'],
    });
    for (const name in playbook.policies)
      expectTable(learned.policies[name], playbook.policies[name], 0.05);
  },
);

test('single steps are learned from sightings that are always two ticks apart', () => {
  const slow = { home: { home: 0.9, mid: 0.1 }, mid: { home: 0.2, mid: 0.8 } };
  const rows = matches({ policies: { slow }, strategies: { one: ['slow'] } }, { ticks: 4000 });
  expectTable(learnLibrary(rows.filter(({ tick }) => tick % 2)).policies.slow, slow, 0.02);
});

test('with strategy labels alone, it finds the policies that strategies share', () => {
  const random = new Random('roles');
  const truth = randomLibrary(random, { states: 6, policies: 3, strategies: 4, agents: 4 });
  const learned = learnLibrary(matches(truth).map((row) => ({ ...row, policy: undefined })));
  expect(Object.keys(learned.policies)).toHaveLength(3);
  for (const name in truth.strategies) {
    const frames = play(random, truth, { ticks: 150, plan: holding(name) });
    expect(beliefsOf(bayesFilter(learned), frames).at(-1).best).toBe(name);
  }
});

test('with policy labels alone, each line-up is a strategy', () => {
  const { strategies } = learnLibrary(
    matches(playbook).map((row) => ({ ...row, strategy: undefined })),
  );
  expect(Object.keys(strategies)).toEqual(['anchor+runner+runner', 'anchor+anchor+runner']);
});

test("a policy with no likelihood is read through the user's mapping", () => {
  const random = new Random('walkers');
  const walk = (policy) => {
    let speed = 0;
    return Array.from({ length: 200 }, (_, tick) => {
      speed = (policy === 'smooth' ? 0.9 : -0.5) * speed + random.normal();
      return { tick, agent: 0, speed, policy, match: policy };
    });
  };
  const stateOf = ({ speed }) => Math.round(speed / 2);
  const filter = bayesFilter(learnLibrary([...walk('smooth'), ...walk('jerky')], { stateOf }));
  for (const name of ['smooth', 'jerky'])
    expect(beliefsOf(filter, walk(name)).at(-1).best).toBe(name);
});

test('discovery keeps known policies, and learns one table for agents that move alike', () => {
  const filter = bayesFilter(playbook);
  const pacing = framesFrom({
    ann: 'hm'.repeat(40),
    bo: 'mh'.repeat(40),
    cy: 'hhhhhhhhhm'.repeat(8),
  });
  const wiser = discover(filter, stateAfter(filter, pacing), 'patrol');
  expect(wiser.strategies.patrol).toEqual(['patrol-1', 'patrol-1', 'anchor']);
  expect(wiser.policies['patrol-1'].home.mid).toBeGreaterThan(0.95);
  expect(beliefsOf(bayesFilter(wiser), pacing).at(-1).best).toBe('patrol');
  expect(() => discover(filter, stateAfter(filter, rushing), 'rush')).toThrow(/already has/);
});

test('discovery learns states that the library never had', () => {
  const filter = bayesFilter({ ...playbook, strategies: { solo: ['runner'] }, newStates: true });
  const frames = Array.from({ length: 30 }, (_, tick) => ({
    tick,
    agent: 1,
    state: tick % 2 ? 'roof' : 'mid',
  }));
  expect(discover(filter, stateAfter(filter, frames), 'climb').policies['climb-1'].roof).toEqual({
    mid: 1,
  });
});

test.each([
  [[], /no move to learn from/],
  [[{ tick: 3, agent: 1, state: 'a' }], /Agent 1 at tick 3 has no "policy" or "strategy"/],
  [
    ['x', 'y'].map((strategy) => ({ tick: 0, agent: strategy, state: 'a', strategy })),
    /both "x" and "y"/,
  ],
])('rows that cannot teach are refused: %j', (rows, message) => {
  expect(() => learnLibrary(rows)).toThrow(message);
});
