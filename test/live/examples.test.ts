// What each example's view tells a person.
import { existsSync, readdirSync } from 'node:fs';
import { run } from 'pincer';
import { expect, test } from 'vitest';
import { example } from './support.js';

const NAMES = readdirSync('examples').filter((name) => existsSync(`examples/${name}/view.ts`));

test.each(NAMES)(
  '%s says what goes on, what to try and what happened, and names its marks',
  async (name) => {
    const { model, view } = await example(name);
    expect([view.about.length > 40, view.tips.length > 1]).toEqual([true, true]);
    const running = run(model, { seed: 1, params: view.params, ticks: 25 });
    while (!running.done) {
      const snapshot = running.step();
      const marks = view.marks?.(snapshot, running.params) ?? [];
      expect(marks.filter((mark) => !mark.name && !('text' in mark))).toEqual([]);
    }
    const ending = view.ending(running.snapshot, running.params, running.metrics);
    expect(ending).toMatch(/^[A-Z\d].*\.$/);
    expect(ending).not.toMatch(/undefined|NaN/);
  },
);

test('paintball names the winner', async () => {
  const { model, view } = await example('paintball');
  const verdicts = new Set();
  for (let seed = 1; seed <= 30; seed++) {
    const { snapshot, params, metrics } = run(model, {
      seed,
      params: { without: 'selection' },
    }).finish();
    const verdict = { 1: 'Blue wins', 0: 'Red wins', 0.5: 'A draw' }[metrics.won];
    expect(view.ending(snapshot, params, metrics)).toMatch(verdict);
    verdicts.add(verdict);
  }
  expect([...verdicts]).toEqual(expect.arrayContaining(['Blue wins', 'Red wins']));
});

test('tag says who is It, and why you cannot move', async () => {
  const { model, view, player, ROCKS, USER } = await example('tag');
  const running = run(model, { seed: 1, params: { user: 'human' } });
  const caption = () => view.caption(running.snapshot, running.params);
  const until = (type, who, steer) => {
    const met = ({ events }) =>
      events.some((event) => event.type === type && event.data[who] === USER);
    for (let left = 20_000; left > 0 && !met(running.snapshot); left--) {
      const { x, y } = running.snapshot.find(player, USER).position;
      const goal = steer();
      running.send('steer', { x: goal.x - x, y: goal.y - y });
      running.step();
    }
  };
  expect(caption()).toBe('Simple 3 and simple 4 are It.');
  until('tag', 'caught', () => running.snapshot.all(player).find(({ it }) => it).position);
  expect(caption()).toMatch(/^You and .* are It\. You were tagged, and must count for 2\.0 s\.$/);
  until('penalty', 'id', () => ROCKS[0]);
  expect(caption()).toMatch(/You hit a rock, and are stunned for 2\.0 s\.$/);
});
