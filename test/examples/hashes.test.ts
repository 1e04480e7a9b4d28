import { execFileSync } from 'node:child_process';
import { run } from 'pincer';
import { expect, test } from 'vitest';
import released from './hashes.json' with { type: 'json' };

// Release 0.1.0 gave these hashes for: pincer run MODEL --seed 1 --ticks 300
test.each(released)('%s with %j keeps its results', async (name, params, hash) => {
  const { default: model } = await import(`../../examples/${name}/model.ts`);
  expect(run(model, { seed: 1, params, ticks: 300 }).finish().snapshot.hash).toBe(hash);
});

test.each(['flocking', 'wolf-sheep'])('%s does so where no code can be compiled', (name) => {
  const command = ['dist/src/cli/main.js', 'run', name, '--seed', '1', '--json'];
  const line = execFileSync(process.execPath, [
    '--disallow-code-generation-from-strings',
    ...command,
  ]);
  expect(JSON.parse(line).hash).toBe(released.find(([model]) => model === name)[2]);
});

test('so does a flock too large for the cache', async () => {
  const { default: flocking } = await import('pincer/examples/flocking');
  const params = { birds: 10_000, steps: 3 };
  expect(run(flocking, { seed: 1, params }).finish().snapshot.hash).toBe('b15d637688a98708');
});
