import { run } from 'pincer';
import { checkpoint, fork } from 'pincer/checkpoint';
import { box, environment } from 'pincer/environment';
import meadow, { wolf } from 'pincer/examples/wolf-sheep';
import { record } from 'pincer/recording';
import { calibrate, sensitivity } from 'pincer/studies';
import { sweep } from 'pincer/sweep';
import { expectTypeOf } from 'vitest';
import standard from './fixtures/ledge.js';

expectTypeOf(standard.step({ walker_0: 1 }).observations.walker_0).toEqualTypeOf<number[]>();
// @ts-expect-error An action in a discrete space is a number.
standard.step({ walker_0: [1] });

environment(meadow, {
  agents: wolf,
  actions: box([-1], [1]),
  act: (self, [gain]) => (self.energy += gain),
  observe: (self) => self.energy,
  reward: ({ energy }, { before }) => energy - before.energy,
});

const running = run(meadow);
record(running, 'a.csv', { agents: [wolf], labels: { state: ({ energy }) => energy.toFixed() } });
// @ts-expect-error There is no such metric.
record(running, 'a.csv', { metrics: ['goats'] });
// @ts-expect-error There is no such size.
fork(meadow, checkpoint(running), { params: { size: 'huge' } });

sweep(meadow, { vary: { size: ['small'] } }).subscribe(({ params, metrics }) => {
  expectTypeOf(params.steps).toEqualTypeOf<number>();
  expectTypeOf(metrics?.wolves).toEqualTypeOf<number | undefined>();
});

const ranges = { steps: { from: 1, to: 9 } };
expectTypeOf((await calibrate(meadow, { ranges, target: 'a.csv' })).params.steps).toBeNumber();
const [effect] = await sensitivity(meadow, { ranges, metric: 'wolves', method: 'morris' });
expectTypeOf(effect.muStar).toBeNumber();
// @ts-expect-error There is no such parameter.
await sensitivity(meadow, { ranges: { stpes: [1, 2] }, metric: 'wolves' });

sweep(meadow, {
  metrics: { peak: 'max(wolves)' },
  design: (results) => (results[0]?.metrics?.peak ? [] : [{ steps: 5 }]),
}).subscribe(({ metrics, series }) => {
  expectTypeOf(metrics?.peak).toEqualTypeOf<number | undefined>();
  // @ts-expect-error A metric of a whole run has no series.
  void series?.peak;
});

interface Count {
  tick: number;
  wolves: number | null;
}
declare const [counts, method]: [Count[], 'sobol' | 'morris'];
await calibrate(meadow, { ranges, target: counts });
await sensitivity(meadow, { ranges, metric: 'wolves', method });
sweep(meadow, { design: (results) => (results.length > 0 ? [] : [{ size: 'small' }]) });
