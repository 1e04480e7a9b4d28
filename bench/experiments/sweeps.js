// Each time is of a whole sweep into a new folder: starting threads, the journal, table and report.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { run } from 'pincer';
import { sweep } from 'pincer/sweep';
import { lastValueFrom } from 'rxjs';
import { race, report, table } from '../harness.js';
import coin from './coin.js';

const study = (fresh, model, plan) => (round) =>
  lastValueFrom(sweep(model, { ...plan, seed: round, out: fresh() }));

export async function workers(fresh) {
  const plan = { params: { size: 'large' }, runs: 200 };
  const scaling = await race(
    {
      'one worker': study(fresh, 'wolf-sheep', { ...plan, workers: 1 }),
      'two workers': study(fresh, 'wolf-sheep', { ...plan, workers: 2 }),
    },
    { rounds: 2, warmUp: 0 },
  );
  report(`A sweep of ${plan.runs} runs of the large wolf-sheep`, scaling, 'two workers');
}

export async function overhead(fresh) {
  const runs = 10_000;
  const tiny = { vary: { bias: { from: 0.1, to: 1, step: 0.1 } }, runs: runs / 10, workers: 1 };
  const { loop, swept } = await race(
    {
      loop: () => {
        for (let seed = 0; seed < runs; seed++) run(coin, { seed }).finish();
      },
      swept: study(fresh, new URL('coin.js', import.meta.url), tiny),
    },
    { rounds: 3, warmUp: 0 },
  );
  table(`What a sweep adds to each of ${runs} tiny runs, on one worker`, [
    {
      'plain loop ms': loop.ms,
      'sweep ms': swept.ms,
      'added ms a run': (swept.ms - loop.ms) / runs,
    },
  ]);
}

export async function series(fresh) {
  const plans = {
    'wolf-sheep, large': ['wolf-sheep', { params: { size: 'large' }, runs: 16 }],
    'wolf-sheep, small': ['wolf-sheep', { params: { size: 'small' }, runs: 400 }],
    epidemic: ['epidemic', { runs: 400 }],
  };
  const rows = [];
  for (const [name, [model, plan]] of Object.entries(plans)) {
    const { plain, kept } = await race(
      { plain: study(fresh, model, plan), kept: study(fresh, model, { ...plan, every: 1 }) },
      { rounds: 7, warmUp: 0 },
    );
    const cost = 100 * (kept.ms / plain.ms - 1);
    rows.push({ name, runs: plan.runs, 'plain ms': plain.ms, 'cost of series %': cost });
  }
  table('What it costs to keep every metric at every tick', rows);
}

/** A heap that is capped far below the size of the series shows that they never gather in it. */
export function seriesMemory(fresh) {
  const main = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
  const rows = [250, 2500].map((runs) => {
    const out = fresh();
    const args = ['sweep', 'queue', '--ticks', 1000, '--every', 1, '--runs', runs];
    const { status } = spawnSync(process.execPath, [
      '--max-old-space-size=32',
      main,
      ...args,
      '--out',
      out,
    ]);
    return { runs, 'series MB': statSync(join(out, 'series.csv')).size / 1e6, 'exit code': status };
  });
  table('Sweeps with series in a heap of 32 MB', rows);
}
