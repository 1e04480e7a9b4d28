// The sugarscape example against Mesa's: how fast it is, and whether its results are the same.
// By itself it takes "speed", or "agreement" and a number of seeds, to do only that part.
import { model, run } from 'pincer';
import sugarscape, { spice, spiceCap, sugar, sugarCap } from 'pincer/examples/sugarscape';
import { figure, mean, median, race, table } from '../harness.js';
import { startMesa } from '../mesa/peer.js';

const STEPS = sugarscape.resolve().steps;
const [part, seeds = 60] = process.argv.slice(2);
const mesa = await startMesa();

const caps = run(sugarscape, { seed: 0 }).snapshot.get(sugarCap);
const along = (make) => Array.from({ length: 50 }, (_, i) => make(i));
const landscape = along((x) => along((y) => caps.at({ x, y })));

/** Both sides work out their three metrics in every step. */
function pincer(seed, subject = sugarscape) {
  const start = performance.now();
  const running = run(subject, { seed });
  const metrics = Array.from({ length: STEPS }, () => (running.step(), running.metrics));
  return { ms: performance.now() - start, metrics };
}
const inMesa = (seed, more) => mesa.run({ model: 'sugarscape', seed, steps: STEPS, ...more });

if (part !== 'agreement') {
  const first = pincer(0).ms;
  for (let seed = 1; seed < 20; seed++) pincer(seed);
  const laps = await race(
    { pincer: (round) => pincer(1000 + round), mesa: (round) => inMesa(round, { landscape }) },
    { rounds: 15, warmUp: 1 },
  );
  const [ours, theirs] = Object.values(laps).map(({ values }) =>
    median(values.filter((v) => v.metrics).map((v) => v.ms)),
  );
  table(`Median ms for ${STEPS} steps, set-up included`, [
    { Mesa: theirs, Pincer: ours, 'Mesa ÷ Pincer': theirs / ours, "Pincer's first run": first },
  ]);
}

if (part !== 'speed') {
  const { metrics: theirMap } = await mesa.run({ model: 'sugar map' });
  const onTheirMap = model('sugarscape', {}, () => {
    const definition = sugarscape.build(sugarscape.resolve());
    const setup = (world) => {
      definition.setup(world);
      for (const map of [sugar, sugarCap]) map.fill(({ x, y }) => theirMap[x][y]);
      for (const map of [spice, spiceCap]) map.fill(({ x, y }) => theirMap[x][49 - y]);
    };
    return { ...definition, setup };
  });
  await compare("Mesa's map", onTheirMap, {});
  await compare("Pincer's map", sugarscape, { landscape });
}
mesa.stop();

async function compare(map, subject, options) {
  const runs = { Pincer: [], Mesa: [] };
  for (let seed = 0; seed < seeds; seed++) {
    runs.Mesa.push((await inMesa(seed, options)).metrics);
    runs.Pincer.push(pincer(`agreement ${seed}`, subject).metrics);
  }
  const total = (steps, of) => steps.reduce((sum, step) => sum + (step.volume && of(step)), 0);
  const volume = (steps) => total(steps, (step) => step.volume);
  const price = (steps) =>
    Math.exp(total(steps, (step) => step.volume * Math.log(step.price)) / volume(steps));
  const measures = {
    'traders at step 20': (steps) => steps[19].traders,
    'traders at step 50': (steps) => steps[49].traders,
    'traders at step 200': (steps) => steps[199].traders,
    'trades in step 1': (steps) => steps[0].volume,
    'trades in steps 2–50': (steps) => volume(steps.slice(1, 50)),
    'trades in steps 51–200': (steps) => volume(steps.slice(50)),
    'price in steps 1–50': (steps) => price(steps.slice(0, 50)),
    'price in steps 51–200': (steps) => price(steps.slice(50)),
  };
  const rows = Object.entries(measures).map(([measure, of]) => {
    const found = Object.entries(runs).map(([name, all]) => [
      name,
      interval(all.filter(Boolean).map(of)),
    ]);
    const [[, ours], [, theirs]] = found;
    const agree = Math.abs(ours.mean - theirs.mean) <= ours.half + theirs.half;
    if (!agree) process.exitCode = 1;
    const cells = found.map(([name, { mean, half }]) => [
      name,
      `${figure(mean)} ± ${figure(half)}`,
    ]);
    return { measure, ...Object.fromEntries(cells), overlap: agree ? 'yes' : 'NO' };
  });
  table(`On ${map}: means of ${seeds} seeds, with 95% intervals`, rows);
  console.log(`${runs.Mesa.filter((one) => !one).length} of Mesa's runs threw, and are left out.`);
}

function interval(values) {
  const centre = mean(values);
  const variance = mean(values.map((value) => (value - centre) ** 2));
  return { mean: centre, half: 2 * Math.sqrt(variance / (values.length - 1)) };
}
