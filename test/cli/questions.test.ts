import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, pincer, scratch } from '../experiments/recording/harness.js';
import { mockModel } from '../streams/mock-model.js';

/** A model file in which two sages count the answers of a mock server, which never repeat. */
async function court(operator = 'ask(async () => (await fetch(URL)).json())') {
  const { url, seen } = await mockModel();
  const path = scratch();
  writeFileSync(
    path('court.ts'),
    `import { kind, model } from 'pincer'; import { mergeMap, pipe } from 'rxjs';
     const URL = '${url}', sage = kind('sage', { answers: 0, total: 0 });
     export default model('court', {
       setup: (world) => world.populate(sage, 2),
       stages: [sage.does(({ ask, act }) => pipe(${operator}, act((self, n) => (self.answers++, self.total += n))))],
       metrics: { answers: (world) => world.sum(sage, 'answers'), total: (world) => world.sum(sage, 'total') },
     });`,
  );
  return { path, seen, model: path('court.ts') };
}

test("pincer run waits for each tick's answers, and resumes without asking again", async () => {
  const { path, seen, model } = await court();
  const metricsOf = async (...options) =>
    jsonLines((await pincer('run', model, '--json', ...options)).stdout)[0].metrics;
  expect(await metricsOf('--ticks', 4, '--checkpoint', path('c'))).toEqual({
    answers: 6,
    total: 21,
  });
  expect(await metricsOf('--ticks', 6, '--resume', path('c'))).toEqual({ answers: 10, total: 55 });
  expect(seen.asked).toBe(10);
  expect(await metricsOf('--ticks', 3)).toMatchObject({ answers: 4 });
});

test('a sweep waits too, keeps the answers, and checks its runs without asking again', async () => {
  const { path, seen, model } = await court();
  const sweep = () =>
    pincer(
      'sweep',
      model,
      '--ticks',
      4,
      '--runs',
      2,
      '--seed',
      1,
      '--workers',
      1,
      '--out',
      path('s'),
      '--json',
    );
  const { code, stdout } = await sweep();
  expect([code, ...jsonLines(stdout).map(({ metrics }) => metrics.answers)]).toEqual([0, 6, 6]);
  const [{ commands }] = jsonLines(readFileSync(path('s/runs.jsonl'), 'utf8'));
  expect(commands.filter(({ payload }) => payload.reply)).toHaveLength(6);

  const { asked } = seen;
  expect(await sweep()).toMatchObject({ code: 0, stdout });
  expect(seen.asked).toBe(asked);
});

test('both refuse a promise in an RxJS operator', async () => {
  const { path, model } = await court('mergeMap(async (tick) => tick)');
  for (const command of [['run'], ['sweep', '--workers', 1, '--out', path('s')]])
    expect(await pincer(...command, model, '--ticks', 3)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/ask\(async/),
    });
});
