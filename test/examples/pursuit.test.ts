import { checkpoint, resume, run } from 'pincer';
import pursuit, { evader } from 'pincer/examples/pursuit';
import { teamsIn } from 'pincer/strategy';
import { expect, test } from 'vitest';

const games = (count, params, ticks) =>
  Array.from({ length: count }, (_, i) =>
    run(pursuit, { seed: `test-${i}`, params, ticks }).finish(),
  );
const mean = (runs, read) => runs.reduce((sum, game) => sum + read(game), 0) / runs.length;
const seconds = ({ metrics }) => metrics.captureSeconds;

test('the pincer closes, and direct pursuit takes at least 3.8 times as long', () => {
  const claw = games(40, { strategy: 'aim-and-miss' });
  expect(mean(claw, ({ metrics }) => metrics.caught)).toBeGreaterThanOrEqual(0.95);
  expect(mean(games(6, { strategy: 'direct' }), seconds)).toBeGreaterThan(
    3.8 * mean(claw, seconds),
  );
});

test.each([
  ['simple', 'direct'],
  ['look-ahead', 'aim-and-miss'],
])('the adaptive team meets the %s evader with %s', (type, reply) => {
  for (const { snapshot, metrics } of games(8, { evader: type })) {
    expect(teamsIn(snapshot).pursuers.strategy).toBe(reply);
    expect(metrics.caught).toBe(1);
  }
});

test.each([
  ['direct', 'look-ahead'],
  ['aim-and-miss', 'wary'],
])('the inferring evader names %s, and plays %s', (strategy, reply) => {
  for (const { snapshot } of games(8, { strategy, evader: 'inferring' }, 40)) {
    expect(teamsIn(snapshot).evader.rivals.pursuers.belief[strategy]).toBeGreaterThan(0.5);
    expect(teamsIn(snapshot).evader.strategy).toBe(reply);
  }
});

test('each strategy has a runner that beats it, so the adaptive team does better than both', () => {
  const caught = (strategy, type) =>
    mean(games(20, { strategy, evader: type, evaderSpeed: 2 }), ({ metrics }) => metrics.caught);
  expect(Math.max(caught('direct', 'weave'), caught('aim-and-miss', 'slip'))).toBeLessThan(0.25);
  expect(Math.min(caught('direct', 'slip'), caught('aim-and-miss', 'weave'))).toBeGreaterThan(0.85);
  expect(caught('adaptive', 'either')).toBeGreaterThan(0.85);
});

test("the settings of 0.1.0 keep that release's hashes", () => {
  const hashes = ['look-ahead', 'simple', 'inferring'].map(
    (type) => run(pursuit, { seed: 5, params: { evader: type } }).step(60).hash,
  );
  expect(hashes).toEqual(['0b262c56205c6971', '7c89864589e74781', 'bab2ef21cc9ac7e2']);
});

test('a person steers and stops the evader, and the game replays', () => {
  const options = { seed: 1, params: { evader: 'human', evaderSpeed: 1 } };
  const game = run(pursuit, options);
  const refused = [];
  game.refusal$.subscribe(({ reason }) => refused.push(reason));
  for (const direction of [{ x: 0, y: 5 }, 'up', { x: 0, y: 0 }]) {
    game.send('steer', direction);
    game.step(3);
  }
  const { x, y } = game.snapshot.all(evader)[0].position;
  expect([x, y]).toEqual([expect.closeTo(8), expect.closeTo(27 + 6)]);
  expect(refused).toEqual([expect.stringMatching(/direction/)]);
  expect(run(pursuit, { ...options, commands: game.commands }).step(9).hash).toBe(
    game.snapshot.hash,
  );
});

test('a game in which both sides infer resumes from its snapshot', () => {
  const game = run(pursuit, { seed: 2, params: { evader: 'inferring' } });
  game.step(22);
  const saved = checkpoint(game);
  expect(saved.replay).toBe(false);
  expect(resume(pursuit, saved).step(40).hash).toBe(game.step(40).hash);
});
