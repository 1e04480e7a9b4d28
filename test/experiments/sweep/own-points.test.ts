import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { jsonLines, launch, pincer, scratch, until } from '../recording/harness.js';
import { all, linesOf, readManifest, sweep, walk, WALK } from './fixtures/built.js';

describe('a design', () => {
  it('is read from a table as a spreadsheet saves it', async () => {
    const path = scratch();
    const rows = 'Drift;GROUND;lame\r\n0,5;Steep;TRUE\r\n;;\r\n2;flat;no\r\n2;flat;no\r\n';
    writeFileSync(path('points.csv'), `\ufeffMy points;;\r\n${rows}`);
    const { stdout } = await pincer(
      'sweep',
      WALK,
      '--design',
      path('points.csv'),
      '--json',
      '--out',
      path('out'),
    );
    expect(jsonLines(stdout).map(({ params }) => params)).toEqual([
      { drift: 0.5, spread: 1, ground: 'steep', lame: true },
      { drift: 2, spread: 1, ground: 'flat', lame: false },
      { drift: 2, spread: 1, ground: 'flat', lame: false },
    ]);
  });

  it.each([
    ['drift,sprad\n1,2', /points.csv: Model "walk" has no "sprad". Did you mean "spread"/],
    ['drift,spread\n1,2\n\n3,', /points.csv:4: "spread" has no value/],
    ['ground\nflat\nhilly', /:3: Parameter "ground"/],
  ])('refuses %j', async (text, message) => {
    const design = scratch()('points.csv');
    writeFileSync(design, text);
    await expect(all(sweep(walk, { design }))).rejects.toThrow(message);
  });

  /** Looks for the drift that reaches 1 in three ticks, by bisection. */
  function bisection() {
    let [low, high, rounds] = [0, 1, 0];
    return async ([result]) => {
      if (result?.metrics.height > 1) high = result.params.drift;
      else if (result) low = result.params.drift;
      return rounds++ < 12 ? [{ drift: (low + high) / 2 }] : [];
    };
  }

  it('may be a function, which a resumed sweep leads through the stored runs', async () => {
    const path = scratch();
    const options = { params: { spread: 0 }, ticks: 3, workers: 1, out: path() };
    const results = await all(sweep(WALK, { ...options, design: bisection() }));
    expect(results.at(-1).params.drift).toBeCloseTo(1 / 3, 3);
    expect(linesOf(path('results.csv'))).toHaveLength(13);
    writeFileSync(path('runs.jsonl'), `${linesOf(path('runs.jsonl')).slice(0, 5).join('\n')}\n`);
    let progress;
    const onProgress = (latest) => (progress = latest);
    expect(await all(sweep(WALK, { ...options, design: bisection(), onProgress }))).toEqual(
      results,
    );
    expect(progress).toMatchObject({ total: 12, resumed: 5 });
    expect(await all(sweep(readManifest(path('manifest.json')), { workers: 1 }))).toEqual(results);
  });

  it('may come from another program, a batch at a time', async () => {
    const path = scratch();
    const { child, heard, ended } = launch('sweep', WALK, '--batches', '--out', path());
    child.stdin.write('[{"drift": 1}, {"drift": 2}]\n');
    await until(() => heard.stdout.split('\n').length === 3);
    child.stdin.end('[{"drift": 3}]\n');
    const { stdout, code } = await ended;
    expect([code, ...jsonLines(stdout).map(({ params }) => params.drift)]).toEqual([0, 1, 2, 3]);
    expect(linesOf(path('results.csv'))).toHaveLength(4);
  });
});
