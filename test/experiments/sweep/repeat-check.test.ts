import { existsSync, writeFileSync } from 'node:fs';
import { model } from 'pincer';
import { sweep as sweepHere } from 'pincer/sweep';
import { tap } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { pincer, scratch, until } from '../recording/harness.js';
import { all, modelFile, sweep } from './fixtures/built.js';

const measuring = (code, prelude) =>
  modelFile(`{ x: 1 }, ({ x }) => ({ ...still, metrics: { y: () => ${code} } })`, prelude);
const vary = { x: [1, 2, 3] };

describe('a sweep whose runs do not follow from their seeds', () => {
  it.each([
    ['counts', '(kept = (kept ?? 0) + 1)', 1],
    ['counts', '(kept = (kept ?? 0) + 1)', 2],
    ['keeps the first value', '(kept ??= x)', 1],
  ])("fails, and again, if a module's variable %s", async (_, code, workers) => {
    const path = scratch();
    const file = measuring(code, 'let kept;');
    const again = () => all(sweep(file, { vary, runs: 3, seed: 1, workers, out: path() }));
    await expect(again()).rejects.toThrow(/does not repeat.*module's variable/);
    await expect(again()).rejects.toThrow(/module's variable.*does not repeat/);
    expect(existsSync(path('results.csv'))).toBe(false);
  });

  it('fails though its last run has no result', async () => {
    const file = measuring('(x === 3 ? missing : ++kept)', 'let kept = 0;');
    await expect(all(sweep(file, { vary, workers: 1 }))).rejects.toThrow('was 2, and is now 1');
  });

  it('fails early if it is long', async () => {
    const file = measuring('++kept', 'let kept = 0;');
    await expect(all(sweep(file, { runs: 1e7, workers: 1 }))).rejects.toThrow('does not repeat');
  });

  it('fails if a data file changes on the way', async () => {
    const path = scratch();
    const [price, read] = [path('price'), path('read')].map((file) => JSON.stringify(file));
    // The second run waits for the new price, which comes when the first and last have the old.
    const file = measuring(
      'look(x)',
      `import { existsSync, writeFileSync } from 'node:fs';
      function look(x) {
        let price;
        do price = +readFileSync(${price}, 'utf8'); while (x === 2 && price !== 9);
        return x === 3 && writeFileSync(${read}, ''), price;
      }`,
    );
    writeFileSync(path('price'), '5');
    let results = 0;
    const swept = all(sweep(file, { vary, workers: 1 }).pipe(tap(() => results++)));
    await until(() => results > 0 && existsSync(path('read')));
    writeFileSync(path('price'), '9');
    await expect(swept).rejects.toThrow(/"y" was 9, and is now 5.*data files/);
  });

  it.each([
    ['in a tick', '{ stages: [() => void Math.random()] }', ''],
    ['as it loads', 'still', 'const luck = Math.random();'],
  ])('fails if the model calls Math.random() %s', async (_, declaration, prelude) => {
    const args = [modelFile(declaration, prelude), '--ticks', 1, '--out', scratch()('study')];
    expect(await pincer('sweep', ...args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Math\.random\(\).*world\.random/),
    });
  });

  it('fails in the calling thread too', async () => {
    let kept = 0;
    const counting = model('counting', { stages: [], metrics: { y: () => ++kept } });
    await expect(all(sweepHere(counting, { runs: 3, ticks: 0 }))).rejects.toThrow(
      'was 1, and is now 4',
    );
  });
});
