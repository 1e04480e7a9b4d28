import fc from 'fast-check';
import { Random } from 'pincer';
import { aimedAt, bayesFilter, loadLibrary, saveLibrary } from 'pincer/strategy';
import { expect, test } from 'vitest';
import {
  beliefsOf,
  drifting,
  holding,
  play,
  randomLibrary,
  stateAfter,
} from '../../../bench/inference/synthetic.js';
import { bruteForce } from './brute-force.js';
import { framesFrom, playbook, rushing } from './playbook.js';

const last = (library, frames, options) => beliefsOf(bayesFilter(library, options), frames).at(-1);
const plainly = { ...playbook, switchProbability: 0, unknown: 0 };

test('it equals enumeration, with gaps, noise and switches', () => {
  const cases = fc.record({
    seed: fc.nat(),
    agents: fc.integer({ min: 1, max: 4 }),
    ticks: fc.integer({ min: 1, max: 8 }),
    seen: fc.constantFrom(1, 0.6),
    noise: fc.constantFrom(0, 0.1),
    switchProbability: fc.constantFrom(0, 0.01, 0.3),
  });
  const holds = ({ seed, agents, ticks, seen, noise, switchProbability }) => {
    const random = new Random(seed);
    const shape = { states: 3, policies: 3, strategies: 3, agents };
    const library = { ...randomLibrary(random, shape), noise, switchProbability, unknown: 0 };
    const frames = play(random, library, {
      ticks,
      plan: drifting(random, library, 0.2),
      seen,
      noise,
    });
    const exact = bruteForce(library, frames);
    const { belief, policies } = last(library, frames);
    for (const name in library.strategies)
      expect(belief[name]).toBeCloseTo(exact.strategy(name), 10);
    for (const agent in policies)
      for (const name in library.policies)
        expect(policies[agent][name]).toBeCloseTo(exact.policy(agent, name), 10);
  };
  fc.assert(fc.property(cases, holds), { seed: 4, numRuns: 200 });
});

test('over a long match, merged segments stay close to enumeration', () => {
  const random = new Random('long');
  const library = {
    ...randomLibrary(random, { policies: 4, strategies: 5, agents: 3 }),
    switchProbability: 0.02,
    unknown: 0,
  };
  const frames = play(random, library, { ticks: 120, plan: drifting(random, library, 0.03) });
  beliefsOf(bayesFilter(library), frames).forEach(({ best, confidence }, tick) => {
    expect(
      Math.abs(confidence - bruteForce(library, frames.slice(0, tick + 1)).strategy(best)),
    ).toBeLessThan(0.02);
  });
});

test('a first sighting is no evidence, and one move is Bayes by hand', () => {
  const [first, second] = beliefsOf(bayesFilter(plainly), framesFrom({ ann: 'hm' }));
  expect(first.belief).toEqual({ rush: 0.5, hold: 0.5, unknown: 0 });
  expect(second.belief.rush).toBeCloseTo((2 * 0.8 + 0.1) / (3 * 0.8 + 3 * 0.1), 12);
});

test('unknown weighs every policy, and a new one, for each agent by itself', () => {
  const { belief, novelty } = last({ ...plainly, unknown: 0.2 }, framesFrom({ ann: 'hm' }));
  const fresh = 0.9 * (0.9 * 0.45 + 0.1 * 0.5);
  const unknown = 0.2 * (0.7 * 0.45 + 0.3 * fresh);
  expect(belief.unknown).toBeCloseTo(unknown / (unknown + 0.8 * 0.45), 12);
  expect(novelty.ann).toBeCloseTo((0.2 * 0.3 * fresh) / (unknown + 0.8 * 0.45), 12);
});

test('repeats, empty frames and lone sightings change nothing', () => {
  const quiet = framesFrom({ ann: 'hm--mh', bo: 'hh--hm' });
  const { rush } = last(playbook, quiet).belief;
  const lone = quiet.flatMap(({ tick, sightings }) => sightings.map((seen) => ({ ...seen, tick })));
  for (const frames of [lone, lone.flatMap((seen) => [seen, seen])])
    expect(last(playbook, frames).belief.rush).toBeCloseTo(rush, 12);
});

test('a step leaves the state that it was given alone', () => {
  const filter = bayesFilter(playbook, { segments: 2 });
  const state = stateAfter(filter, rushing.slice(0, 5));
  const copy = structuredClone(state);
  expect(filter.step(state, rushing[5])).toEqual(filter.step(state, rushing[5]));
  expect(state).toEqual(copy);
});

test.each([0, 0.01])(
  '5,000 ticks do not underflow, at a switch chance of %d',
  (switchProbability) => {
    const random = new Random('endless');
    const frames = play(random, playbook, { ticks: 5000, plan: holding('hold') });
    const { best, belief } = last({ ...playbook, switchProbability }, frames);
    expect(best).toBe('hold');
    expect(belief.rush + belief.hold + belief.unknown).toBeCloseTo(1, 12);
  },
);

test('an impossible move means unknown, or with that turned off is passed over', () => {
  const still = {
    policies: { sit: { home: { home: 1 }, mid: { mid: 1 } } },
    strategies: { wait: ['sit'] },
  };
  const frames = framesFrom({ ann: 'hhm' });
  expect(last(still, frames)).toMatchObject({
    best: 'unknown',
    confidence: 1,
    novelty: { ann: 1 },
  });
  expect(last({ ...still, unknown: 0 }, frames).belief.wait).toBe(1);
  expect(last({ ...still, noise: 0.1 }, frames).best).toBe('wait');
});

test('an agent that overplays its policy a little still fits it', () => {
  const frames = framesFrom({ ann: 'm'.repeat(300), bo: 'm'.repeat(300), cy: 'h'.repeat(300) });
  expect(last(playbook, frames).belief.rush).toBeGreaterThan(0.9);
  expect(last({ ...playbook, tolerance: 0 }, frames).best).toBe('unknown');
});

test('a sighting after a very long gap is a first one', () => {
  const frames = [0, 1e12].map((tick) => ({ tick, agent: 'ann', state: 'mid' }));
  expect(last(plainly, frames).belief.rush).toBeCloseTo(0.5, 12);
});

test('a newcomer replaces the agent unseen longest', () => {
  const relieved = [
    ...rushing,
    ...[8, 9].map((tick) => ({ tick, agent: 'ann', state: 'mid' })),
    { tick: 9, agent: 'cy', state: 'home' },
  ];
  const before = last(playbook, relieved);
  const after = last(playbook, [...relieved, { tick: 9, agent: 'di', state: 'home' }]);
  expect(Object.keys(after.policies)).toEqual(['ann', 'di', 'cy']);
  expect(after.belief.rush).toBeCloseTo(before.belief.rush, 10);
});

test('with headCount, a strategy with too few roles is ruled out', () => {
  const library = {
    ...plainly,
    headCount: true,
    strategies: { pair: ['runner', 'anchor'], ...playbook.strategies },
  };
  expect(last(library, rushing).belief.pair).toBe(0);
  expect(last(library, framesFrom({ a: 'h', b: 'h', c: 'h', d: 'h' })).belief.pair).toBe(0);
  expect(last(library, framesFrom({ ann: 'h' })).belief.pair).toBeCloseTo(1 / 3, 12);
});

test('a stored library of uneven lists keeps its meaning, whichever release wrote it', () => {
  const uneven = { ...plainly, strategies: { pair: ['runner', 'anchor'], ...playbook.strategies } };
  const released = loadLibrary(JSON.stringify({ version: 1, ...uneven }));
  expect(last(released, rushing).belief.pair).toBe(0);
  expect(last(loadLibrary(saveLibrary(released)), rushing).belief.pair).toBe(0);
  expect(last(uneven, rushing).belief.pair).toBeGreaterThan(0);
  expect(last(loadLibrary(saveLibrary(uneven)), rushing)).toEqual(last(uneven, rushing));
});

test('a large library, summed strategy by strategy, agrees with its strategies in pairs', () => {
  const random = new Random('large');
  const library = {
    ...randomLibrary(random, { policies: 20, strategies: 60, agents: 9 }),
    switchProbability: 0,
    unknown: 0,
  };
  const frames = play(random, library, { ticks: 3, plan: holding('t0') });
  const { t0, t1 } = library.strategies;
  const [all, two] = [library, { ...library, strategies: { t0, t1 } }].map(
    (one) => last(one, frames).belief,
  );
  expect(Math.log(all.t0 / all.t1)).toBeCloseTo(Math.log(two.t0 / two.t1), 9);
});

test('a team of 40, whose roles are summed approximately, is still read', () => {
  const random = new Random('crowd');
  const library = randomLibrary(random, { policies: 8, strategies: 6, agents: 40 });
  const frames = play(random, library, {
    ticks: 80,
    plan: (tick) => ({ 0: 't2', 40: 't4' })[tick],
  });
  const beliefs = beliefsOf(bayesFilter(library), frames);
  expect([beliefs[39].best, beliefs[79].best]).toEqual(['t2', 't4']);
  const right = frames[79].sightings.filter(
    ({ agent, policy }) => beliefs[79].policies[agent][policy] > 0.5,
  );
  expect(right.length).toBeGreaterThan(37);
});

test('headings tell a pincer from a chase, and from neither', () => {
  const aims = { direct: 0, left: 0.5, right: -0.5 };
  const policies = Object.fromEntries(
    Object.entries(aims).map(([name, miss]) => [name, aimedAt(({ bearing }) => bearing + miss)]),
  );
  const strategies = { chase: ['direct', 'direct', 'direct'], pincer: ['left', 'direct', 'right'] };
  const random = new Random('headings');
  const read = (misses) =>
    last(
      { policies, strategies },
      Array.from({ length: 15 }, (_, tick) => ({
        tick,
        sightings: misses.map((miss, agent) => ({
          agent,
          bearing: tick,
          heading: random.normal(tick + miss, 0.2) % (2 * Math.PI),
        })),
      })),
    ).best;
  expect(
    [
      [0, 0, 0],
      [0.5, -0.5, 0],
      [0, 0, 3],
    ].map(read),
  ).toEqual(['chase', 'pincer', 'unknown']);
});

test.each([0.05, 1, 3])('the density of a heading adds up to 1, at a spread of %d', (spread) => {
  const density = aimedAt(() => 2, { spread });
  const slices = Array.from({ length: 2000 }, (_, i) =>
    density({ agent: 0, heading: (i * Math.PI) / 1000 }),
  );
  expect((slices.reduce((sum, slice) => sum + slice) * Math.PI) / 1000).toBeCloseTo(1, 4);
});

test('positions map to places, cells or sectors, even if the game reuses its vectors', () => {
  const { rush } = last(playbook, rushing).belief;
  const placed = rushing.map(({ tick, sightings }) => ({
    tick,
    sightings: sightings.map(({ agent, state }) => ({
      agent,
      position: { x: state === 'mid' ? 48 : 3, y: 1 },
    })),
  }));
  expect(last({ ...playbook, places: { home: [0, 0], mid: [50, 0] } }, placed).belief.rush).toBe(
    rush,
  );
  const goes = (a, b) => ({
    policies: { a: { [a]: { [a]: 1 } }, b: { [b]: { [b]: 1 } } },
    strategies: { first: ['a'], second: ['b'] },
  });
  for (const library of [
    { ...goes('0', '1'), sectors: 4 },
    { ...goes('0,0', '-1,0'), cell: 10 },
  ]) {
    const filter = bayesFilter({ ...library, noise: 0.01 });
    const body = { agent: 1, position: { x: -1, y: 0 } };
    let state = filter.initial;
    for (; body.position.y < 9; body.position.y++)
      state = filter.step(state, { tick: body.position.y, sightings: [body] });
    expect(filter.belief(state).best).toBe('second');
  }
});

test.each([
  [{ tick: 0.5, sightings: [] }, /tick must be a whole number, not 0.5/],
  [{ tick: 0, state: 'mid' }, /agent must be a name or a number/],
  [{ tick: 0, agent: 1, state: 'hme' }, /no state "hme". Did you mean "home"/],
  [{ tick: 0, agent: 1 }, /seen with no state/],
])('a bad sighting is refused: %j', (seen, message) => {
  expect(() => last(playbook, [seen])).toThrow(message);
});

test('a bad likelihood is refused by name', () => {
  const library = { policies: { odd: () => NaN }, strategies: { any: ['odd'] } };
  expect(() => last(library, [{ tick: 0, agent: 1 }])).toThrow(/"odd" gave the likelihood NaN/);
});
