import { readFileSync } from 'node:fs';
import { inferStrategy, loadScouting, saveScouting, scouting, select } from 'pincer/strategy';
import { expect, test } from 'vitest';
import { reordered } from '../helpers.js';
import { raid } from './raid.js';

/** The raiders all favour one gate, and take turns at which. */
function series(start, from, to) {
  let scout = start;
  for (let seed = from; seed < to; seed++) {
    const { views, result } = raid(seed % 2 ? 4 : 0, scout, seed, 20);
    scout = scout.after(views, result);
  }
  return scout;
}

const replies = (engines) =>
  [0, 4].map((west) => raid(west, engines, 'test', 20).views.at(-1).strategy);

const scout = series(scouting(), 0, 40);

test('from nothing, it finds the strategies of a rival and the reply to each', () => {
  expect(scouting().library).toBeUndefined();
  expect(replies(scouting())).toEqual(['west', 'west']);
  expect(scout.matches).toBe(40);
  const toWest = Object.values(scout.library.policies).map(({ west, east }) =>
    west.west > 0.5 ? west.west : east.west,
  );
  expect(toWest.map((chance) => +chance.toFixed(1)).sort()).toEqual([0.1, 0.9]);
  expect(replies(scout)).toEqual(['east', 'west']);
});

test('its library and payoffs suit the ordinary engines', () => {
  const [inference, selection] = [inferStrategy(scout.library), select({ payoffs: scout.payoffs })];
  expect(replies({ inference, selection })).toEqual(['east', 'west']);
});

test('it maps positions to states', () => {
  const placed = series(scouting({ places: { left: [0, 0], right: [10, 0] } }), 0, 30);
  expect(Object.keys(placed.library.policies.strategy1).sort()).toEqual(['left', 'right']);
  expect(replies(loadScouting(saveScouting(placed)))).toEqual(['east', 'west']);
});

test('what was saved goes on exactly', () => {
  const loaded = loadScouting(saveScouting(scout));
  expect(saveScouting(series(loaded, 40, 50))).toBe(saveScouting(series(scout, 40, 50)));
});

test('a file whose keys were put in another order goes on alike', () => {
  const loaded = loadScouting(reordered(saveScouting(scout)));
  expect(loaded.library).toEqual(scout.library);
  expect(series(loaded, 40, 50).payoffs).toEqual(series(scout, 40, 50).payoffs);
});

test('the first format still opens', () => {
  const text = readFileSync(new URL('samples/scouting-1.json', import.meta.url), 'utf8');
  expect(replies(loadScouting(text))).toEqual(['east', 'west']);
});

test('a match in which nothing was seen to move teaches no library, and does no harm', () => {
  const { views } = raid(0, scouting(), 1, 2);
  const blind = scouting().after(views, 0);
  expect([blind.matches, blind.library]).toEqual([1, undefined]);
  expect(replies(series(blind, 0, 30))).toEqual(['east', 'west']);
});

const played = raid(0, scout, 1).views;

test.each([
  [() => scouting({ cells: 5 }), /Did you mean "cell"/],
  [() => scout.after(raid(0, scout, 1).views, NaN), /result of a match/],
  [() => scout.after([], 1), /before the run/],
  [() => scout.after(played.at(-1), 1), /a list of views/],
  [() => scout.after(played.slice(-1), 1), /only one view/],
  [() => scout.after([...played, ...played], 1), /several matches/],
  [() => scout.after([played[1], played[1]], 1), /watched no rival/],
  [() => scout.after([{ tick: 1 }], 1), /team\.get\(snapshot\)/],
  [() => scouting({ rival: 'rde' }).after(raid(0, scout, 1).views, 1), /"rival".*red/],
  [() => loadScouting(saveScouting(scouting({ stateOf: () => 1 }))), /stateOf/],
  [() => loadScouting(saveScouting(scout).replace('"played":40', '"played":4')), /has changed/],
])('misuse is refused: %#', (misuse, message) => expect(misuse).toThrow(message));
