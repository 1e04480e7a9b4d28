import fc from 'fast-check';
import { clock, kind, model, oneOf, vec2 } from 'pincer';
import * as ours from 'pincer/operators';
import { given, watch } from 'pincer/testing';
import { debounceTime, delay, map, mergeMap, of, pipe, switchMap, take, throttleTime } from 'rxjs';
import { expect, test } from 'vitest';

const scout = kind('scout', { position: vec2(), team: oneOf('red', 'blue'), age: 0 });
const said = ({ heard }) => heard.map(({ value }) => value).join('');

test('percepts go in and decisions come out', () => {
  given('a-ab|', { a: 9, b: 1 })
    .through(scout, ({ decide }) => decide((self, gap) => (gap < 5 ? 'flee' : 'graze')))
    .expect('g-gf|', { g: 'graze', f: 'flee' });
});

test.each([[clock], [undefined]])(
  'time operators count frames, with or without the clock',
  (on) => {
    given('abcdefg')
      .through(scout, () => throttleTime(3, on))
      .expect('a--d--g');
    given('a-b----')
      .through(scout, () => delay(2, on))
      .expect('--a-b--');
    given('ab---c---')
      .through(scout, () => debounceTime(2, on))
      .expect('---b---c-');
  },
);

test('a delay in milliseconds is whole ticks at 60 Hz', () => {
  given('abcdefghijklm')
    .through(scout, () => throttleTime(100), { step: 1 / 60 })
    .expect('a-----g-----m');
  given('--a-------')
    .through(scout, () => debounceTime(100), { step: 1 / 60 })
    .expect('--------a-');
});

test('teammates hear one another in the same tick, and the other team does not', () => {
  const fields = [{ team: 'red' }, { team: 'red' }, { team: 'blue' }];
  given({ ann: 'a-a', bo: 'bb-', cy: 'c--' })
    .through(
      scout,
      ({ share }) =>
        pipe(
          share((self, word) => word),
          map(said),
        ),
      { fields },
    )
    .expect({ ann: 'x-a', bo: 'xb-', cy: 'c--' }, { x: 'ab' });
});

test('a message may be delayed, limited to a radius, or lost', () => {
  const talk =
    (options) =>
    ({ share }) =>
      pipe(
        share((self, word) => word, options),
        map(said),
      );
  const fields = [0, 3, 6].map((x) => ({ position: { x, y: 0 } }));
  given({ ann: 'abc', bo: 'def' })
    .through(scout, talk({ delay: 0.002 }))
    .expect({ ann: '__x' }, { _: '', x: 'ad' });
  given({ ann: 'a', bo: 'b', cy: 'c' })
    .through(scout, talk({ radius: 3 }), { fields })
    .expect({ ann: 'x', bo: 'y', cy: 'z' }, { x: 'ab', y: 'abc', z: 'bc' });
  given({ ann: 'a', bo: 'b' })
    .through(scout, talk({ loss: 1 }))
    .expect({ ann: 'a', bo: 'b' });
});

test('a share inside switchMap joins the same phase', () => {
  given({ ann: 'a|', bo: 'b|' })
    .through(scout, ({ share }) =>
      switchMap((word) =>
        of(word).pipe(
          share((self, w) => w),
          map(said),
        ),
      ),
    )
    .expect({ ann: 'x|', bo: 'x|' }, { x: 'ab' });
});

test("in a sequential stage an agent hears each teammate's latest message", () => {
  given({ ann: 'ab--', bo: '---c' })
    .through(
      scout,
      ({ share }) =>
        pipe(
          share((self, word) => word),
          map(said),
        ),
      { sequential: true },
    )
    .expect({ bo: '---x' }, { x: 'bc' });
});

const ageing = model('ageing', {
  setup: (world) => world.spawn(scout),
  stages: [scout.does(({ act }) => act((self) => (++self.age === 3 ? self.die() : 0)))],
  until: (world) => world.count(scout) === 0,
});

test('a whole model is watched from tick 0', () => {
  watch(ageing, ({ world$ }) => world$.pipe(map((world) => world.count(scout)))).expect('aaa(b|)', {
    a: 1,
    b: 0,
  });
});

test('a failure draws both diagrams, with the values', () => {
  const trial = given('a-b-', { a: 1, b: 2 }).through(scout, () => take(2));
  expect(() => trial.expect('x--x', { x: 1 })).toThrow(
    ['The marbles differ:', '  expected  x--x', '  actual    x-(A|)', '  x = 1', '  A = 2'].join(
      '\n',
    ),
  );
  expect(() =>
    watch(ageing, ({ world$ }) => world$.pipe(map(({ tick }) => tick))).expect('ab', {
      a: 0,
      b: 5,
    }),
  ).toThrow(/actual +aA/);
});

test('a chain runs fused if it would in a model', () => {
  const { populations } = given('ab')
    .through(scout, () => ours.delay(5))
    .expect('--');
  expect(populations.scout.memories['operator:delay.queue'][0]).toContain('b');
  const stacks = [];
  given('a')
    .through(scout, ({ act }) => act(() => stacks.push(new Error().stack)))
    .expect('a');
  expect(stacks).toEqual([expect.stringContaining('FusedChain')]);
});

test('square brackets group values in neighbouring frames, and a failure shows that', () => {
  const doubled = given('ab').through(scout, () => mergeMap((x) => [x, x]));
  doubled.expect('[aa][bb]');
  expect(() => doubled.expect('(aa)(bb)')).toThrow(
    /expected +\(aa\)\(bb\)\n +actual +\[aa\]\(bb\)/,
  );
});

test('a time in a diagram is simulated time', () => {
  const trial = given('s').through(scout, () => delay(3000), { step: 0.1 });
  trial.expect('3s s');
  expect(() => trial.expect('2900ms s-')).toThrow(/actual +3000ms s/);
  expect(() => trial.expect('250ms s')).toThrow(/not a whole number of frames/);
});

test('numbers may differ by a tolerance, at any depth', () => {
  const trial = given('a', { a: { at: [0.1 + 0.2] } }).through(scout, () => take(9));
  trial.expect('x', { x: { at: [0.3] } }, { tolerance: 1e-9 });
  expect(() => trial.expect('x', { x: { at: [0.3] } })).toThrow(/0.30000000000000004/);
  expect(() => trial.expect('x', { x: { at: [0.31] } }, { tolerance: 1e-9 })).toThrow(/differ/);
});

test('a failure never draws two identical lines', () => {
  const signs = fc.constantFrom('-', '-', 'a', 'A', 'n', 'u', '(aa)', '[aa]', '[aA]', ' 25ms ');
  const diagram = fc.array(signs, { maxLength: 3 }).map((parts) => parts.join(''));
  const property = fc.property(diagram, diagram, (input, output) => {
    const trial = given(input, { n: NaN, u: {} }).through(scout, () => take(99));
    trial.expect(input, { n: NaN, u: {} });
    try {
      trial.expect(output, { n: null, u: { gone: undefined } });
    } catch ({ message }) {
      const [, expected, actual, ...legend] = message
        .split('\n')
        .map((line) => line.replace(/^ +\S+ +/, ''));
      expect(expected).not.toBe(actual);
      expect(new Set(legend).size).toBe(legend.length);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a failure names an error, and tells dates apart', () => {
  expect(() =>
    given('a')
      .through(scout, () => map(() => JSON.parse('{')))
      .expect('a'),
  ).toThrow(/# = .*JSON/);
  expect(() =>
    given('a')
      .through(scout, () => map(() => new Date(5)))
      .expect('a', { a: new Date(9) }),
  ).toThrow(/differ/);
});

test('a behaviour is tested as a model has it, with a turn for each marble', () => {
  const late = scout.does(({ act }) =>
    pipe(
      ours.delay(200),
      act((self, tick) => (self.age += tick)),
    ),
  );
  const options = { step: 0.1, fields: { age: 10 } };
  const last = given('x-xx--').through(late, options).expect('--a-cd', { a: 1, c: 3, d: 4 });
  expect(last.sum(scout, 'age')).toBe(18);
  const odd = scout.does(({ decide }) => decide(() => 'o')).while(({ tick }) => tick % 2 === 1);
  given('xxxx').through(odd).expect('o-o-');
  expect(() => given('x').through(scout, late).expect('-')).toThrow(/a behaviour alone/);
});
