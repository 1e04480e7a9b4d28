import { model } from 'pincer';
import { sweep } from 'pincer/sweep';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] }));
afterEach(() => void vi.useRealTimers());

/** Starts a sweep, in this thread, of a model that never ends if it is `stuck`. */
async function begin(stuck: boolean[], ticks?: number) {
  const seen = { ticks: 0, notices: [] as string[] };
  const subject = model('rumour', { stuck: false }, ({ stuck }) => ({
    stages: [() => void (stuck && seen.ticks++)],
    until: ({ tick }) => !stuck && tick > 0,
  }));
  const onNotice = (text: string) => void seen.notices.push(text);
  const subscription = sweep(subject, { vary: { stuck }, seed: 1, ticks, onNotice }).subscribe();
  while (seen.ticks === 0) await sleep(5);
  return { seen, stop: () => subscription.unsubscribe() };
}

it('names a run that outlasts the others, once, and stops it on unsubscribing', async () => {
  const { seen, stop } = await begin([false, true]);
  vi.advanceTimersByTime(9000);
  expect(seen.notices).toEqual([]);
  vi.advanceTimersByTime(100_000);
  expect(seen.notices).toEqual([expect.stringMatching(/seed 1, stuck=true .* 10 s.*--ticks/)]);
  stop();
  const { ticks } = seen;
  await sleep(50);
  expect(seen.ticks).toBe(ticks);
});

it('gives a first run a minute', async () => {
  const { seen, stop } = await begin([true]);
  vi.advanceTimersByTime(100_000);
  stop();
  expect(seen.notices).toEqual([expect.stringMatching(/after 60 s/)]);
});

it('says nothing of a run that has a tick limit', async () => {
  const { seen, stop } = await begin([false, true], 1e12);
  vi.advanceTimersByTime(100_000);
  stop();
  expect(seen.notices).toEqual([]);
});
