import { existsSync, openSync } from 'node:fs';
import fc from 'fast-check';
import { run } from 'pincer';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Archive } from '../../src/live/hub/history/archive.js';
import { blobStore } from '../../src/live/hub/history/byte-store.js';
import { DeltaReader, DeltaWriter } from '../../src/live/hub/history/delta.js';
import { ringIn, temporaryFile } from '../../src/live/server/temporary-file.js';
import { folderWith } from './command.js';
import { drift, example } from './support.js';

async function resultOf(job) {
  for (;;) {
    const { done, value } = job.next();
    if (done) return value;
    await new Promise(setImmediate);
  }
}

/** An archive of a run's first `ticks`, and the snapshots that went into it. */
function archived(running, ticks, openStore, keeps = () => true) {
  const archive = new Archive(running.definition.space, openStore);
  onTestFinished(() => archive.close());
  const snapshots = [];
  running.world$.subscribe((each) => snapshots.push(each) && keeps(each) && archive.add(each));
  running.step(ticks);
  return { archive, snapshots, read: (tick) => resultOf(archive.read(tick)) };
}

test('a series of any plain values comes back from its deltas', () => {
  const cell = fc.constantFrom(0, -0, 1, 1, 1, NaN, 0.1, Infinity);
  const key = fc.constantFrom('a', 'b', '7', '__proto__', 'é\ud800');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(undefined, null, true, false, -5n, '', 'é\ud800', -0, NaN, 2),
      fc.array(cell, { maxLength: 12 }).map((cells) => Float64Array.from(cells)),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
      fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map((entries) => new Map(entries)),
      fc.array(key).map((items) => new Set(items)),
    ),
  }));
  const writer = new DeltaWriter();
  const comesBack = (series) => {
    for (const each of series) writer.add(each);
    const reader = new DeltaReader(writer.finish().slice().buffer);
    for (const each of series) expect(reader.next()).toEqual(each);
  };
  fc.assert(fc.property(fc.array(value, { minLength: 8 }), comesBack), { seed: 1, numRuns: 300 });
});

test.each(['wolf-sheep', 'epidemic', 'paintball', 'stealth', 'queue', 'feed-fight-multiply'])(
  'each tick of %s comes back as it was',
  async (name) => {
    const running = run((await example(name)).model, { seed: 3 });
    const { snapshots, read } = archived(running, 40, temporaryFile);
    for (const original of [...snapshots.slice(-9), ...snapshots.slice(0, 9).reverse()]) {
      const { hash, events, state, time } = await read(original.tick);
      expect([hash, time]).toEqual([original.hash, original.time]);
      expect([events, state]).toEqual([original.events, original.state]);
    }
  },
);

test('a full file keeps the latest ticks, and never gives one that was overwritten', async () => {
  const openStore = () => ringIn(openSync(folderWith({})('ring'), 'w+'), 2_500_000);
  const running = run(drift, { seed: 1, params: { walkers: 200 } });
  const { archive, snapshots, read } = archived(running, 2500, openStore);
  await read(2500);
  const first = archive.completeFrom;
  expect(first).toBeGreaterThan(1000);
  expect(await read(first - 1)).toBeUndefined();
  for (let tick = first; tick <= 2500; tick += 47)
    expect((await read(tick)).hash).toBe(snapshots[tick].hash);
});

test.runIf(existsSync('/dev/shm'))(
  'a temporary folder in memory gets no more than blobs would',
  () => {
    vi.stubEnv('TMPDIR', '/dev/shm');
    const store = temporaryFile();
    vi.unstubAllEnvs();
    store.close();
    expect(store.capacity).toBeLessThanOrEqual(blobStore().capacity);
  },
);

test('blobs keep the ticks on both sides of a gap', async () => {
  const outsideGap = ({ tick }) => tick < 10 || tick > 20;
  const { snapshots, read } = archived(run(drift, { seed: 1 }), 30, blobStore, outsideGap);
  for (const each of snapshots)
    expect((await read(each.tick))?.hash).toBe(outsideGap(each) ? each.hash : undefined);
});

test('a full disk costs the archive, and not the run', async () => {
  const write = () => {
    throw new Error('ENOSPC');
  };
  const running = run(drift, { seed: 1 });
  const { read } = archived(running, 1100, () => ({ ...blobStore(), write }));
  expect([running.snapshot.tick, await read(5)]).toEqual([1100, undefined]);
});
