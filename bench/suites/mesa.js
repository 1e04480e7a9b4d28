// Flocking, Schelling and WolfSheep, set-up included, against Mesa. By itself it takes a model's name.
import { median, race, table } from '../harness.js';
import { startMesa } from '../mesa/peer.js';
import { contender, verify } from '../models/contender.js';
import { CHECKS, SIZES, STEPS } from '../models/rules.js';

const models = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS);
const mesa = await startMesa();
const rows = [];
for (const model of models)
  for (const size of ['large', 'small']) {
    const pincer = contender('pincer', 'plain');
    for (let round = 0; round < 4; round++) await pincer.run(model, size, `warm ${round}`);
    const laps = await race(
      {
        pincer: (round) => pincer.run(model, size, `bench ${round}`),
        mesa: (seed) => mesa.run({ model, seed, steps: STEPS[model], ...SIZES[model][size] }),
      },
      size === 'large' ? { rounds: 9, warmUp: 1 } : { rounds: 15, warmUp: 2 },
    );
    await pincer.stop();
    const [ours, theirs] = Object.values(laps).map(({ values }) => median(values.map((v) => v.ms)));
    rows.push({
      model: `${model}, ${size}`,
      Mesa: theirs,
      Pincer: ours,
      'Mesa ÷ Pincer': theirs / ours,
      "Mesa's check": verify(CHECKS[model][size], laps.mesa.values),
      "Pincer's check": verify(CHECKS[model][size], laps.pincer.values),
    });
  }
mesa.stop();
table('Median ms', rows);
