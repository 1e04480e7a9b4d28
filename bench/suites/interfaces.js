// Each feature through each interface that users call, at two sizes, beside a plain `run`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { host, loadGame, run, saveGame, simulate } from 'pincer';
import { loadCheckpoint, resume, saveCheckpoint } from 'pincer/checkpoint';
import { encode, frames } from 'pincer/live';
import { recordToEnd } from 'pincer/recording';
import { sweep } from 'pincer/sweep';
import { lastValueFrom, map } from 'rxjs';
import feature, { FEATURES } from '../features/model.js';
import { race, table } from '../harness.js';

const SIZES = [200, 10_000];
const TICKS = 20;
const path = (file) => fileURLToPath(new URL(file, import.meta.url));
const [MODEL, MAIN] = [path('../features/model.js'), path('../../dist/src/cli/main.js')];
const folder = mkdtempSync(join(tmpdir(), 'pincer-interfaces-'));
const half = (options) => {
  const running = run(feature, options);
  running.step(TICKS / 2);
  return running;
};

/** Each makes the same ticks. The last two start a thread or a process, and are timed once. */
const IN_PROCESS = {
  run: (options) => void run(feature, options).finish(),
  simulate: (options) => lastValueFrom(simulate(feature, options)),
  host: ({ seed, params }) => {
    const game = host(feature, { seed, params });
    for (let tick = 0; tick < TICKS; tick++) game.advance(1);
  },
  inspect: (options) => {
    const running = run(feature, options);
    running.inspect(0).subscribe();
    running.finish();
  },
  frames: (options) =>
    lastValueFrom(
      simulate(feature, options).pipe(
        frames(),
        map((frame) => encode({ frame })),
      ),
    ),
  record: (options) =>
    recordToEnd(run(feature, options), join(folder, 'metrics.csv'), { overwrite: true }),
  'save, load': ({ seed, params }) => {
    let game = host(feature, { seed, params });
    for (let tick = 0; tick < TICKS; tick++) {
      if (tick === TICKS / 2) game = loadGame(feature, saveGame(game));
      game.advance(1);
    }
  },
  'checkpoint, resume': (options) => {
    const file = join(folder, 'half.checkpoint');
    saveCheckpoint(half(options), file, { overwrite: true });
    resume(feature, loadCheckpoint(file), { ticks: TICKS }).finish();
  },
};
const APART = {
  sweep: ({ seed, params, ticks }) =>
    lastValueFrom(sweep(MODEL, { seed, params, ticks, runs: 1, workers: 1 })),
  'pincer run': ({ seed, params, ticks }) =>
    execFileSync(process.execPath, [
      ...[MAIN, 'run', MODEL, '--seed', seed, '--ticks', ticks, '--json'],
      ...Object.entries(params).flatMap(([name, value]) => ['--set', `${name}=${value}`]),
    ]),
};

/** A chain with one of RxJS's own operators cannot be in a saved game. */
const takes = (way, name) => way !== 'save, load' || name !== "RxJS's own scan";

async function millisecondsOf(ways, params, rounds) {
  const contenders = Object.entries(ways)
    .filter(([way]) => takes(way, params.feature))
    .map(([way, go]) => [way, async (seed) => void (await go({ seed, params, ticks: TICKS }))]);
  const results = await race(Object.fromEntries(contenders), rounds);
  return Object.fromEntries(Object.keys(ways).map((way) => [way, results[way]?.ms]));
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FEATURES);
for (const agents of SIZES) {
  const rows = [];
  for (const name of chosen) {
    const params = { feature: name, agents };
    rows.push({
      feature: name,
      ...(await millisecondsOf(IN_PROCESS, params, { rounds: 3, warmUp: 1 })),
      ...(await millisecondsOf(APART, params, { rounds: 1, warmUp: 0 })),
    });
  }
  table(`Milliseconds for ${TICKS} ticks of ${agents} agents, set-up included`, rows);
}
rmSync(folder, { recursive: true });
