// Each time is of a whole sweep into a new folder: starting threads, the journal, table and report.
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
