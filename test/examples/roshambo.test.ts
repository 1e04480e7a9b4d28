import { spawn, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { run } from 'pincer';
import roshambo from 'pincer/examples/roshambo';
import { expect, test } from 'vitest';

const PLAYER = 'dist/examples/roshambo/stdio.js';

// The most that can be expected is 1,000 from cycle and beat-last, 300 from biased, and 0 from random.
test.each([
  ['cycle', 980, 1000],
  ['beat-last', 980, 1000],
  ['biased', 220, 380],
  ['switching', 500, 800],
  ['random', -80, 80],
])('against %s it nets from %d to %d', (opponent, least, most) => {
  const { netWins } = run(roshambo, { seed: 'match', params: { opponent } }).finish().metrics;
  expect(netWins).toBeGreaterThanOrEqual(least);
  expect(netWins).toBeLessThanOrEqual(most);
});

test('over standard streams it moves first, learns, and starts afresh on reset', async () => {
  const child = spawn(process.execPath, [PLAYER, 'seed']);
  const replies = [...'R'.repeat(30), 'reset', ...'S'.repeat(30)];
  let moves = '';
  for await (const move of createInterface({ input: child.stdout })) {
    const reply = replies[moves.length];
    moves += move;
    if (reply) child.stdin.write(`${reply}\r\n`);
    else child.stdin.end();
  }
  expect(moves).toMatch(/^[RPS]{6}P{25}[RPS]{6}R{25}$/);
});

test('a line that is no move ends it with the remedy', () => {
  const { status, stderr } = spawnSync(process.execPath, [PLAYER], {
    input: 'rock\nlizard\n',
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([1, 'Line 2: "lizard" is no move. Send R, P, S or reset.\n']);
});
