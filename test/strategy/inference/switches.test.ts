import { Random } from 'pincer';
import { crossValidate, learnMatcher } from 'pincer/strategy';
import { expect, test } from 'vitest';
import { beliefOf } from './plays.js';

/** Where five players stand. The two plays that are learned differ in only one of them. */
const POSTS = {
  wide: [0, 10, 20, 30, 50],
  narrow: [0, 10, 20, 30, 44],
  strange: [4, 6, 25, 37, 44],
};

/** Five players run up for ten ticks, and then hold their posts. At tick 30 the play becomes `second`. */
function attack(match, first, second = first) {
  const random = new Random('attack', match);
  return Array.from({ length: 60 }, (_, tick) => {
    const strategy = tick < 30 ? first : second;
    return POSTS[strategy].map((y, agent) => {
      const position = { x: random.normal(3 * Math.min(tick, 10)), y: random.normal(y) };
      return { match, strategy, tick, agent, position };
    });
  }).flat();
}
const season = Array.from({ length: 12 }, (_, i) => attack(i, i % 2 ? 'wide' : 'narrow')).flat();

test('a play is noticed when it is joined with no second run-up', () => {
  const matcher = learnMatcher(season);
  const { best, since } = beliefOf(matcher, attack('new', 'wide', 'narrow'));
  expect(best).toBe('narrow');
  expect(Math.abs(since - 30)).toBeLessThan(5);
  expect(beliefOf(matcher, attack('odd', 'wide', 'strange')).best).toBe('unknown');
  expect(beliefOf(matcher, attack('steady', 'wide'))).toMatchObject({ best: 'wide', since: 0 });
});

test('cross-validation follows whole matches, and counts the changes of label that it notices', () => {
  const mislabelled = attack('b', 'wide').map((row) =>
    row.tick < 30 ? row : { ...row, strategy: 'narrow' },
  );
  const tested = [...attack('a', 'wide', 'narrow'), ...mislabelled].map((row) => ({
    ...row,
    fold: 'test',
  }));
  const { switches } = crossValidate([...season, ...tested], { fold: 'test', at: [] });
  expect(switches).toMatchObject({ count: 2, noticed: 1 });
  expect(switches.delay).toBeGreaterThan(0);
});
