import { host, kind, loadGame, model, Random, run, saveGame } from 'pincer';
import {
  bayesFilter,
  crossValidate,
  framesOf,
  groupMatches,
  inferStrategy,
  learnLibrary,
  learnMatcher,
  loadBeliefs,
  loadLibrary,
  loadMatcher,
  noticeSwitches,
  report,
  saveBeliefs,
  saveMatcher,
  team,
} from 'pincer/strategy';
import { from, lastValueFrom, pipe } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { againstTables } from '../../../bench/inference/learning.js';
import { matchesOf, SHAPES } from '../../../bench/inference/shapes.js';
import { playbook, sample } from './playbook.js';
import { beliefOf, build, clip, clips, leaderOf, PLAYS, stateOf, STRANGE } from './plays.js';

const lessons = clips(10).flat();
const matcher = learnMatcher(lessons);
const crossing = clip(PLAYS.cross, 'crossing');
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

describe('from positions', () => {
  test('it names new matches, and doubts while two plays still look alike', () => {
    for (const rows of clips(4, 'test'))
      expect(leaderOf(beliefOf(matcher, rows))).toBe(rows[0].strategy);
    const { belief } = beliefOf(
      matcher,
      crossing.filter(({ tick }) => tick === 0),
    );
    expect(Math.min(belief.cross, belief.drift)).toBeGreaterThan(Math.max(0.1, belief.stack));
    expect(Object.values(belief).reduce((a, b) => a + b)).toBeCloseTo(1, 12);
  });

  test('two matches of each play do not make it certain', () => {
    const belief = beliefOf(learnMatcher(clips(2).flat()), crossing);
    expect(leaderOf(belief)).toBe('cross');
    expect(belief.confidence).toBeLessThan(0.9);
  });

  test('noticeSwitches() names the play all the same, and refuses a confidence out of reach', async () => {
    const beliefs = from(framesOf(crossing)).pipe(inferStrategy(learnMatcher(clips(2).flat())));
    const last = await lastValueFrom(beliefs.pipe(noticeSwitches()));
    expect(last.to).toBe('cross');
    await expect(lastValueFrom(beliefs.pipe(noticeSwitches(0.9)))).rejects.toThrow(
      /no strategy more/,
    );
  });

  test('the player who runs a route gets the same role in every match', () => {
    const rolesOf = (rows) => {
      const { policies } = beliefOf(matcher, rows);
      const starts = rows
        .filter(({ tick }) => tick === 0)
        .sort((a, b) => a.position.x - b.position.x);
      return starts.map(({ agent }) =>
        Object.keys(policies[agent]).find((role) => policies[agent][role] > 0.8),
      );
    };
    expect(rolesOf(crossing).sort()).toEqual(['cross-1', 'cross-2', 'cross-3']);
    for (const name of 'abc') expect(rolesOf(clip(PLAYS.cross, name))).toEqual(rolesOf(crossing));
  });

  test('it flags a play that it never saw, and follows a switch', () => {
    expect(beliefOf(matcher, clip(STRANGE, 'strange')).best).toBe('unknown');
    const at = crossing.at(-1).tick + 1;
    const belief = beliefOf(matcher, [
      ...crossing,
      ...clip(PLAYS.stack, 'crossing', undefined, at),
    ]);
    expect(leaderOf(belief)).toBe('stack');
    expect(Math.abs(belief.since - at)).toBeLessThan(3);
  });

  test('frames, lone sightings, repeats and silent ticks all give one belief', () => {
    let state = matcher.initial;
    for (const { tick, sightings } of framesOf(crossing.filter(({ tick }) => tick < 3))) {
      state = matcher.step(state, { tick: tick - 0.5, sightings: [] });
      for (const seen of [...sightings, sightings[0]]) state = matcher.step(state, seen);
    }
    const whole = beliefOf(
      matcher,
      crossing.filter(({ tick }) => tick < 3),
    );
    expect(matcher.belief(state).belief.cross).toBeCloseTo(whole.belief.cross, 6);
  });

  test('the order of the rows, and columns that only number or label matches, change nothing', () => {
    const few = clips(3).flat();
    const marked = few.map((row, i) => ({
      ...row,
      row: i,
      code: row.strategy.charCodeAt(0),
      fold: i % 2,
    }));
    expect(saveMatcher(learnMatcher(new Random(1).shuffled(marked)))).toBe(
      saveMatcher(learnMatcher(few)),
    );
  });

  test('its state stays bounded in a long match of ever new agents', () => {
    const rows = times(20, (i) =>
      clip(PLAYS.drift, 'long', undefined, 30 * i).map((row) => ({
        ...row,
        agent: `${i}.${row.agent}`,
      })),
    );
    const [early, late] = [5, 20].map((count) => stateOf(matcher, rows.slice(0, count).flat()));
    expect(JSON.stringify(late).length).toBeLessThan(1.5 * JSON.stringify(early).length);
    expect(leaderOf(matcher.belief(late))).toBe('drift');
  });
});

describe('as a matcher', () => {
  const frames = framesOf(crossing);

  test('it is saved and loaded exactly, midway through a match too', () => {
    const loaded = loadMatcher(saveMatcher(matcher));
    const saved = saveBeliefs(matcher, frames.slice(0, 5).reduce(matcher.step, matcher.initial));
    expect(frames.slice(5).reduce(loaded.step, loadBeliefs(loaded, saved))).toEqual(
      stateOf(matcher, crossing),
    );
    expect(beliefOf(loaded, crossing)).toEqual(beliefOf(matcher, crossing));
  });

  test('in a chain it fuses, and keeps its state in the snapshot', async () => {
    const scout = kind('scout', { sure: 0 });
    const watch = scout.does(({ decide, act }) =>
      pipe(
        decide((_, tick) => frames[tick - 1]),
        inferStrategy(matcher),
        act((self, { belief }) => (self.sure = belief.cross)),
      ),
    );
    const watching = model('watching', { setup: (world) => world.spawn(scout), stages: [watch] });
    const { snapshot } = run(watching, { seed: 1, ticks: 6 }).finish();
    const outside = await lastValueFrom(from(frames.slice(0, 6)).pipe(inferStrategy(matcher)));
    expect(snapshot.all(scout)[0].sure).toBe(outside.belief.cross);
  });

  test("it serves as a team's inference, and goes on from a saved game", () => {
    const scout = kind('scout', {});
    const blue = team('blue', {
      members: scout,
      strategies: { wait: ['idle'] },
      inference: { red: inferStrategy(matcher) },
    });
    const look = scout.does(({ act }) =>
      act((self) =>
        report(
          self,
          frames[self.world.tick - 1].sightings.map(({ agent, position }) => ({ agent, position })),
        ),
      ),
    );
    const game = model('game', { setup: (world) => world.spawn(scout), stages: [blue, look] });
    const first = host(game, { seed: 1 });
    times(4, () => first.advance(1));
    const second = loadGame(game, saveGame(first));
    times(7, () => second.advance(1));
    expect(blue.get(second.run.snapshot).rivals.red.belief).toEqual(
      matcher.belief(frames.slice(0, 10).reduce(matcher.step, matcher.initial)).belief,
    );
  });

  test('a library that was learned earlier gives the beliefs that it gave then', () => {
    const stored = loadMatcher(sample('learned-library.json'));
    expect(beliefOf(stored, JSON.parse(sample('learned-rows.json'))).belief).toEqual({
      left: 0.00850941600537769,
      right: 0.9904905839946222,
      unknown: 0.001,
    });
  });

  test('its strategies can be renamed in the file, and nothing else', () => {
    const text = saveMatcher(matcher);
    expect(leaderOf(beliefOf(loadMatcher(text.replace('"cross"', '"X"')), crossing))).toBe('X');
    expect(() => loadMatcher(text.replace('"cross"', '"drift"'))).toThrow('3 different names');
    expect(() => loadMatcher(text.replace('"price": ', '"price": 1'))).toThrow(
      'numbers have changed',
    );
    expect(() => loadLibrary(text)).toThrow('loadMatcher');
  });

  test('libraries of version 1 load as the filter', () => {
    expect(loadMatcher(sample('0.1.0/library.json')).name).toBe('filter');
  });

  test.each([
    [() => learnMatcher([]), 'no rows'],
    [() => learnMatcher(crossing), 'No row of match crossing has a "strategy"'],
    [() => learnMatcher(clip(PLAYS.cross, 'a', 'unknown')), 'Rename it'],
    [() => learnMatcher(lessons, { cell: 5 }), 'chooses its own settings'],
    [
      () => matcher.step(matcher.initial, { tick: 0, agent: 1, state: 'mid' }),
      'which is: position',
    ],
    [
      () => matcher.step(matcher.initial, { tick: 0, agent: 1, position: { x: NaN, y: 0 } }),
      'The x of agent 1',
    ],
    [
      () => matcher.step(matcher.initial, { tick: 0, agent: 1, position: { x: 3e38, y: 0 } }),
      'If it marks a missing place',
    ],
    [
      () => learnMatcher(lessons.map((row) => ({ ...row, position: { x: 1, y: 1 } }))),
      'nothing to learn from',
    ],
    [() => crossValidate(clips(1).flat()), 'No label has two matches'],
  ])('bad input is refused with the cause: %#', (work, cause) => expect(work).toThrow(cause));
});

describe('from events', () => {
  const builder = learnMatcher(times(40, (i) => build(i % 2 ? 'early' : 'late', `${i}`)).flat());

  test('what has not happened is evidence, and is named as such', () => {
    const state = stateOf(
      builder,
      build('late', 'new').filter(({ tick }) => tick < 90),
    );
    const later = builder.step(state, { tick: 150, sightings: [] });
    expect(builder.belief(later).belief.late).toBeGreaterThan(0.85);
    expect(builder.evidence(later)[0]).toMatchObject({
      about: 'the absence of the event tower',
      favours: 'late',
      over: 'early',
    });
  });

  test('an operator gives the evidence when asked', async () => {
    const rows = build('early', 'new');
    const { evidence } = await lastValueFrom(
      from(framesOf(rows)).pipe(inferStrategy(builder, { evidence: true })),
    );
    expect(evidence[0].about).toBe(`the event tower, first at tick ${rows.at(-1).tick}`);
  });
});

/** Two strategies, 0 and 1, that differ only in what `rowsAt` makes of them. */
const VARIETY = {
  'a walker on a line, at irregular times': (s, t, random) => [
    {
      agent: 'w',
      tick: t + 0.9 * random.next(),
      position: { x: (s ? t : -t) + random.normal(), y: 0 },
    },
  ],
  'height alone': (s, t, random) => [
    {
      agent: 'w',
      position: {
        x: t + random.normal(),
        y: random.normal(),
        z: 900 * s * t + 500 * random.normal(),
      },
    },
  ],
  'a further number': (s, t, random) => [
    { agent: 'w', state: 'on', load: (s ? t : 20 - t) + random.normal() },
  ],
  'a ball': (s, t, random) => [
    { agent: 'w', position: { x: random.normal(), y: random.normal() } },
    { agent: 'ball', neutral: true, position: { x: s ? t : -t, y: random.normal() } },
  ],
  'a crowd, often unseen': (s, t, random) =>
    times(25, (agent) => ({ agent, position: { x: agent + s * t, y: random.normal() } })).filter(
      () => random.chance(0.5),
    ),
};

test.each(Object.entries(VARIETY))('it learns from %s', (name, rowsAt) => {
  const random = new Random(name);
  const match = (i, ticks = 20) =>
    times(ticks, (t) =>
      rowsAt(i % 2, t, random).map((row) => ({ tick: t, ...row, match: i, strategy: `s${i % 2}` })),
    ).flat();
  const learned = learnMatcher(times(8, (i) => match(i)).flat());
  expect(times(4, (i) => leaderOf(beliefOf(learned, match(i))))).toEqual(['s0', 's1', 's0', 's1']);
});

test('one long match of each gait is enough, wherever the walker then goes', () => {
  const random = new Random('gaits');
  const walk = (policy, ticks) => {
    let [x, y, heading] = [random.normal(0, 50), random.normal(0, 50), random.angle()];
    return times(ticks, (tick) => {
      heading += random.normal(0, policy === 'search' ? 1.5 : 0.2);
      const position = { x: (x += Math.cos(heading)), y: (y += Math.sin(heading)) };
      return { match: policy, policy, tick, agent: 1, position };
    });
  };
  const learned = learnMatcher([...walk('search', 600), ...walk('travel', 600)]);
  for (const gait of ['search', 'travel', 'search', 'travel'])
    expect(leaderOf(beliefOf(learned, walk(gait, 150)))).toBe(gait);
});

test.each([
  ['lone walkers', ['travel', 'circle', 'home']],
  ['pen strokes', ['sign 0', 'sign 1', 'sign 2']],
  ['states alone', ['a1', 'a2', 'b1']],
  ['events alone', ['habit 0', 'habit 1']],
  ['squads of any size', ['file', 'huddle']],
])('it learns %s from four matches of each label', (name, labels) => {
  const shape = { ...SHAPES[name], labels };
  const learned = learnMatcher(matchesOf(shape, 4, 'lesson').flat());
  const tests = matchesOf(shape, 15, 'test');
  const right = tests.filter((rows) => leaderOf(beliefOf(learned, rows)) === rows[0].strategy);
  expect(right.length / tests.length).toBeGreaterThan(0.8);
});

test('a scripted team, whose matches are all alike, is not unknown', () => {
  const match = (i) =>
    times(8, (tick) => {
      return { match: i, strategy: `s${i % 2}`, tick, agent: 1, position: { x: i % 2, y: 0 } };
    });
  const learned = learnMatcher(times(8, match).flat());
  expect(times(2, (i) => beliefOf(learned, match(i)).best)).toEqual(['s0', 's1']);
});

describe('tables', () => {
  test('are chosen for tracks that were drawn from tables', () => {
    const shape = { policies: 3, strategies: 3, agents: 3, states: 5 };
    const study = { shape, lessons: 5, ticks: 40, seen: 0.6, tests: 10 };
    const { chosen, learner, tables } = againstTables('test', study);
    expect([chosen, learner]).toEqual(['filter', tables]);
  });

  test('never merge two labels', () => {
    const { strategies } = learnLibrary(clips(2).flat(), { cell: 1000 });
    expect(new Set(Object.values(strategies).map(String)).size).toBe(3);
  });

  test('say which moves told most', () => {
    const filter = bayesFilter(playbook);
    const moves = times(5, (tick) => ({
      tick,
      sightings: [1, 2].map((agent) => ({ agent, state: 'mid' })),
    }));
    const [first] = filter.evidence(moves.reduce(filter.step, filter.initial));
    expect(first).toMatchObject({
      about: expect.stringContaining('staying in mid'),
      favours: 'rush',
    });
    expect(first.weight).toBeCloseTo(4 * Math.log(0.9 / 0.3), 2);
  });
});

test('cross-validation finds what can be known, and nothing in labels drawn at random', () => {
  const { matches, standings, confusions } = crossValidate(clips(6).flat(), { at: [0], folds: 2 });
  expect([matches, standings[1].accuracy, Object.keys(confusions)]).toEqual([
    18,
    1,
    Object.keys(PLAYS),
  ]);
  expect(standings[0].accuracy).toBeLessThan(0.9);
  const noise = times(40, (i) => clip(PLAYS.cross, `${i}`, `s${i % 2}`)).flat();
  const [end] = crossValidate(noise, { at: [], folds: 2 }).standings;
  expect(end.accuracy).toBeLessThan(0.72);
  expect(end.logLoss).toBeLessThan(Math.LN2 + 0.25);
});

test('unlabelled matches are grouped by their play', () => {
  const groups = groupMatches(lessons.map((row) => ({ ...row, strategy: undefined })));
  const plays = groups.map(({ members }) => [
    ...new Set(members.map(({ match }) => match.split(' ')[1])),
  ]);
  expect(plays.sort()).toEqual([['cross'], ['drift'], ['stack']]);
});
