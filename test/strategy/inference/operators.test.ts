import { checkpoint, kind, model, resume, run, state } from 'pincer';
import {
  bayesFilter,
  framesOf,
  graphMatcher,
  inferStrategy,
  inferTeams,
  noticeSwitches,
} from 'pincer/strategy';
import { from, map, pipe } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { expect, test } from 'vitest';
import { beliefsOf, rowsOf, stateAfter } from '../../../bench/inference/synthetic.js';
import { framesFrom, playbook, rushing } from './playbook.js';

function collect(source) {
  const values = [];
  source.subscribe((value) => values.push(value));
  return values;
}

test('on any Observable, each subscriber gets a belief for each frame', () => {
  new TestScheduler((actual, wanted) => expect(actual).toEqual(wanted)).run(
    ({ cold, expectObservable }) => {
      const [a, b] = rushing;
      const beliefs = cold('a--b|', { a, b }).pipe(
        inferStrategy(playbook),
        map(({ belief }) => belief.rush > 0.6),
      );
      expectObservable(beliefs).toBe('n--y|', { n: false, y: true });
      expectObservable(beliefs, '-----^').toBe('-----n--y|', { n: false, y: true });
    },
  );
});

test.each([bayesFilter, graphMatcher])('it goes on from a state', (make) => {
  const matcher = make(playbook);
  const later = from(rushing.slice(4)).pipe(
    inferStrategy(matcher, { from: stateAfter(matcher, rushing.slice(0, 4)) }),
  );
  expect(collect(later)).toEqual(beliefsOf(matcher, rushing).slice(4));
});

test('a switch is one event, with the tick at which it happened', () => {
  const frames = framesFrom({
    ann: 'm'.repeat(40),
    bo: 'h'.repeat(40),
    cy: 'm'.repeat(20) + 'h'.repeat(20),
  });
  const events = collect(from(frames).pipe(inferStrategy(playbook), noticeSwitches()));
  expect(events).toMatchObject([
    { from: null, to: 'rush', since: 0 },
    { from: 'rush', to: 'hold' },
  ]);
  expect(events[1].tick).toBeLessThan(26);
  expect(Math.abs(events[1].since - 20)).toBeLessThanOrEqual(1);
});

test('teams and matches in one stream are kept apart', () => {
  const holding = framesFrom({ ann: 'hhhhhh', bo: 'mhhhhh', cy: 'hmmmmm' });
  const rows = [
    ...rowsOf(rushing, 1).map((row) => ({ ...row, team: 'red' })),
    ...rowsOf(holding, 1).map((row) => ({ ...row, team: 'blue' })),
    ...rowsOf(holding, 2).map((row) => ({ ...row, team: 'red' })),
  ];
  const frames = framesOf(rows.toReversed()).sort((a, b) => a.tick - b.tick);
  const beliefs = collect(from(frames).pipe(inferTeams(playbook)));
  expect(Object.fromEntries(beliefs.map(({ match, team, best }) => [team + match, best]))).toEqual({
    red1: 'rush',
    blue1: 'hold',
    red2: 'hold',
  });
});

test("in an agent's chain it fuses, and resumes from the snapshot", () => {
  const [scout, opinion] = [kind('scout', {}), state('opinion', 0)];
  const watching = scout.does(({ decide, act }) =>
    pipe(
      decide((self, tick) => rushing[tick - 1]),
      inferStrategy(playbook),
      act((self, { belief }) => opinion.set(belief.rush)),
    ),
  );
  const scouting = model('scouting', { setup: (world) => world.spawn(scout), stages: [watching] });
  const half = run(scouting, { seed: 1, ticks: 4 }).finish();
  const { snapshot } = resume(scouting, checkpoint(half), { ticks: 8 }).finish();
  expect(watching.fused).toBe(true);
  expect(snapshot.get(opinion)).toBe(beliefsOf(bayesFilter(playbook), rushing)[7].belief.rush);
});
