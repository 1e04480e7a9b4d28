import { kind, loadGame, model, run, saveGame } from 'pincer';
import {
  crossValidate,
  framesOf,
  groupMatches,
  inferStrategy,
  learnMatcher,
  report,
  saveMatcher,
  team,
} from 'pincer/strategy';
import { pipe, tap } from 'rxjs';
import { expect, test } from 'vitest';
import { clip, clips, PLAYS, stateOf } from './plays.js';

const labelled = clips(2).flat();
const matcher = learnMatcher(labelled);

test('a row number that counts down is no evidence', () => {
  const numbered = labelled.map((row, i) => ({ ...row, n: 9999 - i }));
  expect(saveMatcher(learnMatcher(numbered))).toBe(saveMatcher(matcher));
});

test('the commonest of three equal labels is right in a third of the matches', () => {
  expect(crossValidate(labelled, { at: [], folds: 3 }).commonest).toBe(1 / 3);
});

test('walkers at odd times, with nothing to tell them apart, are refused', () => {
  const rows = labelled
    .filter(({ agent }) => agent === 0)
    .map((row, i) => ({ ...row, match: undefined, tick: row.tick + i / 1000 }));
  expect(() => learnMatcher(rows)).toThrow('as if several were run together');
});

test.each([
  [undefined, 'takes a list of rows'],
  [[null], 'row 0 must be one sighting'],
  [framesOf(labelled), 'row 0 must be one sighting'],
  [labelled.map((row) => ({ ...row, position: [row.position.x, 0] })), 'must be { x, y }'],
  [labelled.map(({ position, ...row }) => ({ ...row, ...position })), 'Give them as position'],
  [labelled.map((row) => ({ ...row, neutral: true })), 'Every row is neutral'],
])('rows in another form are refused: %#', (rows, message) => {
  for (const job of [learnMatcher, crossValidate, groupMatches])
    expect(() => job(rows)).toThrow(message);
});

const frames = framesOf(clip(PLAYS.stack, 'final'));
const scout = kind('scout', {});
const tables = (policies, strategies) => ({
  cell: 10,
  policies: Object.fromEntries(policies.map((name) => [name, { '1,2': { '1,2': 1 } }])),
  strategies: Object.fromEntries(strategies.map((name) => [name, ['p', 'p', 'p']])),
});
const other = learnMatcher(clips(2, 'other').flat());

/** Plays until tick 12, and gives the belief then and a save from tick 6. */
function play(library, { load = null, blindUntil = 0 } = {}) {
  const watchers = team('watchers', {
    members: scout,
    strategies: { watch: ['watch'] },
    inference: { them: inferStrategy(library) },
  });
  const look = scout.does(({ act }) =>
    pipe(
      act((self) => {
        const { tick } = self.world;
        const seen = frames[tick].sightings.map(({ agent, position }) => ({ agent, position }));
        if (tick >= blindUntil) report(self, seen);
      }),
    ),
  );
  const ai = loadGame(model('watch', { step: 1, stages: [watchers, look] }), load);
  if (!load) ai.add(scout);
  for (let tick = 0; !load && tick < 6; tick++) ai.advance(1);
  const saved = saveGame(ai);
  const { snapshot } = Array.from({ length: 6 }, () => ai.advance(1))[5];
  return { saved, belief: watchers.get(snapshot).rivals.them.belief };
}

test('a saved game goes on with its beliefs', () => {
  const { saved, belief } = play(matcher);
  // Six matches allow at most 89%.
  expect(belief.stack).toBeGreaterThan(0.85);
  expect(play(matcher, { load: saved }).belief).toEqual(belief);
});

test.each([
  ['a matcher that was learned anew', matcher, other],
  ['tables for a matcher', matcher, tables(['p'], ['a'])],
  ['a matcher for tables', tables(['p'], ['a']), matcher],
  ['another strategy', tables(['p'], ['a']), tables(['p'], ['a', 'b'])],
  ['another policy', tables(['p'], ['a']), tables(['q', 'p'], ['a'])],
])('a saved game starts its beliefs afresh with %s', (_, before, after) => {
  const { belief } = play(after, { load: play(before).saved });
  for (const [name, chance] of Object.entries(play(after, { blindUntil: 6 }).belief))
    expect(belief[name]).toBeCloseTo(chance, 9);
});

test("another matcher's state is refused as a start", () => {
  const from = stateOf(other, clip(PLAYS.stack, 'final'));
  expect(() => inferStrategy(matcher, { from })).toThrow('no state of this library');
});

test("a team's inference hears each event once, beside the sighting of a place", () => {
  const seen = [{ position: { x: 0, y: 0 } }, { event: 'pass' }, { event: 'shout' }].map((one) => ({
    agent: 1,
    ...one,
  }));
  const heard = [];
  const watchers = team('watchers', {
    members: scout,
    strategies: { watch: ['watch'] },
    inference: {
      them: pipe(
        tap(({ sightings }) => heard.push(sightings)),
        inferStrategy(matcher),
      ),
    },
  });
  const look = scout.does(({ act }) => pipe(act((self) => report(self, seen))));
  const setup = (world) => world.populate(scout, 2);
  run(model('watch', { setup, stages: [watchers, look] }), { seed: 1, ticks: 3 }).finish();
  expect(heard.at(-1)).toEqual(seen);
});
