import { setTimeout as sleep } from 'node:timers/promises';
import { host } from 'pincer';
import { expect, test } from 'vitest';
import { drift, eventually, served, watch } from './support.js';

test('a viewer watches a hosted run and sends it commands, and the game keeps its loop', async () => {
  const ai = host(drift, { seed: 1 });
  const viewer = watch((await served(ai.run)).url);
  const { scene, status } = await viewer.until(({ scene }) => scene && viewer.latest);
  expect([scene.can.control, status.playing]).toEqual([false, true]);

  const controls = [
    { type: 'play' },
    { type: 'step' },
    { type: 'speed', speed: 'max' },
    { type: 'pause' },
  ];
  [{ type: 'command', name: 'blow', payload: 3 }, ...controls].forEach(viewer.request);
  await eventually(() => viewer.notices.length > 0);
  await sleep(100);
  expect(viewer.notices[0]).toMatch(/inside a game/);
  expect(ai.run.snapshot.tick).toBe(0);
  expect(ai.advance(0.02).snapshot).toMatchObject({ tick: 2, state: { wind: 3 } });
  expect(() => ai.run.play()).toThrow(/advance\(\)/);
});
