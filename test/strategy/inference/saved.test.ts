import {
  bayesFilter,
  graphMatcher,
  library,
  loadBeliefs,
  loadLibrary,
  loadPayoffs,
} from 'pincer/strategy';
import { saveBeliefs, saveLibrary, savePayoffs, select } from 'pincer/strategy';
import { firstValueFrom, of } from 'rxjs';
import { expect, test } from 'vitest';
import { stateAfter } from '../../../bench/inference/synthetic.js';
import { playbook, rushing, sample } from './playbook.js';

test.each([bayesFilter, graphMatcher])('saved beliefs go on exactly', (make) => {
  const text = saveBeliefs(make(playbook), stateAfter(make(playbook), rushing.slice(0, 5)));
  const matcher = make(loadLibrary(saveLibrary(playbook)));
  expect(rushing.slice(5).reduce(matcher.step, loadBeliefs(matcher, text))).toEqual(
    stateAfter(matcher, rushing),
  );
});

test('the sample files of version 1 open', () => {
  const filter = bayesFilter(playbook);
  const state = filter.step(loadBeliefs(filter, sample('beliefs.json')), rushing[3]);
  expect(filter.belief(state).confidence).toBeCloseTo(
    stateAfter(filter, rushing.slice(0, 4)).strategies[0],
    12,
  );
  const payoffs = loadPayoffs(sample('payoffs.json'));
  expect(payoffs.hold.rush).toEqual({ mean: 0.7, weight: 12 });
  expect(loadPayoffs(savePayoffs(payoffs))).toEqual(payoffs);
});

test.each([
  [bayesFilter, 0.6400244521075147],
  [graphMatcher, 0.8110636475020234],
])('a library and beliefs that 0.1.0 saved go on as they did there', (make, pace) => {
  const matcher = make(loadLibrary(sample('0.1.0/library.json')));
  const saved = loadBeliefs(matcher, sample(`0.1.0/${matcher.name}-beliefs.json`));
  const later = [3, 4].map((tick) => ({ tick, agent: 'b', position: { x: 3, y: 0 } }));
  expect(matcher.belief(later.reduce(matcher.step, saved)).belief.pace).toBe(pace);
});

test('payoffs that 0.1.0 learned guide a choice', async () => {
  const payoffs = loadPayoffs(sample('0.1.0/payoffs.json'));
  const situation = { time: 0, strategy: 'rush', rivals: { red: { belief: { pace: 1 } } } };
  expect(await firstValueFrom(of(situation).pipe(select({ payoffs })))).toMatchObject({
    to: 'hold',
    expected: { rush: 1, hold: 3 },
  });
});

test('beliefs are refused by another library or matcher, and once changed', () => {
  const [filter, text] = [bayesFilter(playbook), sample('beliefs.json')];
  const other = bayesFilter({ ...playbook, strategies: { solo: ['runner'] } });
  expect(() => loadBeliefs(other, text)).toThrow(/other policies or strategies/);
  expect(() => loadBeliefs(graphMatcher(playbook), text)).toThrow(/for the matcher "filter"/);
  expect(() => loadBeliefs(filter, text.replace('ann', 'amy'))).toThrow(/have changed/);
  expect(() => loadBeliefs(filter, sample('payoffs.json'))).toThrow(/format is "pincer-payoffs"/);
  expect(() => saveBeliefs(filter, filter.belief(filter.initial))).toThrow(/not its belief/);
});

test('code is never lost in silence', () => {
  const stateOf = ({ zone }) => zone;
  const text = saveLibrary({ ...playbook, stateOf });
  expect(() => loadLibrary(text)).toThrow(/stateOf/);
  expect(loadLibrary(text, { stateOf })).toEqual({ ...playbook, stateOf });
  expect(() => saveLibrary({ policies: { free: () => 1 }, strategies: { any: ['free'] } })).toThrow(
    /"free" is a function/,
  );
});

test('bad payoffs and bad JSON are refused with their place', () => {
  expect(() => savePayoffs({ rush: { hold: NaN } })).toThrow('payoffs.rush.hold must be a number');
  expect(() => loadLibrary('{\n"version": 1,\n}')).toThrow(
    /line 3, column 1: It is not valid JSON/,
  );
  expect(() => loadLibrary('{ "version": 2 }')).toThrow(/version 2 of its format/);
});

const runner = (home) => ({
  policies: { ...playbook.policies, runner: { home, mid: { mid: 1 } } },
});

test.each([
  [runner({ home: 0.2, mid: 0.7 }), 'policies.runner.home: the probabilities add up to 0.9'],
  [runner({ home: -1, mid: 2 }), 'policies.runner.home.home must be a number from 0 to 1'],
  [runner({ home: '1' }), 'not "1"'],
  [runner({ mdi: 1 }), 'policies.runner.home leads to "mdi"'],
  [
    { strategies: { rush: ['runer'] } },
    'strategies.rush[0]: there is no policy "runer". Did you mean "runner"?',
  ],
  [{ strategies: { rush: ['toString'] } }, 'there is no policy "toString"'],
  [{ strategies: { unknown: ['runner'] } }, 'strategies.unknown: that name'],
  [{ strategies: { rush: [] } }, 'strategies.rush needs a list of policies'],
  [{ strategies: {} }, 'strategies is empty'],
  [{ switchprobability: 0.1 }, 'Did you mean "switchProbability"?'],
  [{ noise: 5 }, 'noise must be a number from 0 to 1'],
  [{ priors: { hld: 2 } }, 'priors.hld is not a strategy'],
  [{ cell: 5, sectors: 8 }, 'cell and sectors each map'],
  [{ places: { home: [1] } }, 'places.home must be a point'],
])('a bad library names its place: %j', (change, message) => {
  expect(() => library({ ...playbook, ...change })).toThrow(message);
});
