import { statSync, writeFileSync } from 'node:fs';
import { stringify } from 'csv-stringify/sync';
import { continuous, kind, model, oneOf, run, vec2 } from 'pincer';
import flocking from 'pincer/examples/flocking';
import schelling from 'pincer/examples/schelling';
import wolfSheep from 'pincer/examples/wolf-sheep';
import { record } from 'pincer/recording';
import { from } from 'rxjs';
import { median, race, table } from '../harness.js';

/** The same seeds with and without a CSV of every metric in every tick. */
export async function metrics(fresh) {
  const cases = [
    [wolfSheep, { size: 'large' }],
    [schelling, { size: 'large' }],
    [flocking, { size: 'large' }],
    [wolfSheep, { size: 'small' }],
  ];
  const rows = [];
  for (const [subject, params] of cases) {
    const timed = (recorded) => (seed) => {
      const start = performance.now();
      const running = run(subject, { seed, params });
      if (recorded) running.world$.pipe(record(running, `${fresh()}.csv`)).subscribe();
      running.finish();
      return performance.now() - start;
    };
    const { plain, recorded } = await race(
      { plain: timed(false), recorded: timed(true) },
      { rounds: 21, warmUp: 4 },
    );
    const ratio = median(recorded.values.map((ms, i) => ms / plain.values[i]));
    const name = `${subject.name}, ${params.size}`;
    rows.push({
      model: name,
      'plain ms': plain.ms,
      'recorded ms': recorded.ms,
      'cost %': 100 * (ratio - 1),
    });
  }
  table('Recording metrics', rows);
}

const mote = kind('mote', { position: vec2(), energy: 0, state: oneOf('idle', 'busy') });
const drift = mote.does(({ act }) =>
  act((self) => {
    self.moveBy({ x: self.random.next(), y: self.random.next() });
    self.energy = self.random.int(100);
    self.state = self.random.chance(0.5) ? 'idle' : 'busy';
  }),
);
const dust = model('dust', {
  space: continuous({ size: [100, 100], wrap: true }),
  setup: (world) => world.populate(mote, 10_000),
  stages: [drift],
});

/** The snapshots are made beforehand, so only the writing is timed. */
export async function agentRows(fresh) {
  const running = run(dust, { seed: 1 });
  const snapshots = Array.from({ length: 100 }, () => running.step());
  const write = (extension) => () => {
    const file = `${fresh()}.${extension}`;
    from(snapshots)
      .pipe(record(running, file, { agents: true }))
      .subscribe();
    return statSync(file).size;
  };
  const byHand = () => {
    const file = fresh();
    for (const { tick, populations } of snapshots) {
      const [ids, places, energies, states] = ['id', 'position', 'energy', 'state'].map((field) =>
        populations.mote.column(field),
      );
      const rows = Array.from(ids, (id, i) => [
        tick,
        'mote',
        id,
        places[2 * i],
        places[2 * i + 1],
        energies[i],
        states[i] ? 'busy' : 'idle',
      ]);
      writeFileSync(file, stringify(rows), { flag: 'a' });
    }
    return statSync(file).size;
  };
  const results = await race(
    {
      CSV: write('csv'),
      'JSON Lines': write('jsonl'),
      Parquet: write('parquet'),
      'MCAP (spheres)': write('mcap'),
      'a loop around csv-stringify': byHand,
    },
    { rounds: 3, warmUp: 0 },
  );
  table(
    'Writing a million agent rows of seven columns',
    Object.entries(results).map(([format, { ms, values }]) => ({
      format,
      'median ms': ms,
      MB: values[0] / 1e6,
    })),
  );
}
