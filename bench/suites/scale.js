// How cost grows with the population and the shape of the world, and what the smallest run costs.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { continuous, kind, model, run, sequential, vec2 } from 'pincer';
import flocking from 'pincer/examples/flocking';
import pursuit from 'pincer/examples/pursuit';
import { race, report, table } from '../harness.js';

const node = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' }).stdout;
const cli = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

if (process.argv[2] === 'million') {
  const start = performance.now();
  run(flocking, { seed: 1, params: { size: 'large', birds: 1e6, steps: 10 } }).finish();
  console.log(
    JSON.stringify({
      'seconds for 10 ticks': (performance.now() - start) / 1000,
      'peak MB': process.resourceUsage().maxRSS / 1024,
    }),
  );
} else {
  await flocks();
  await shapes();
  await ticks();
  table('A million birds', [JSON.parse(node(fileURLToPath(import.meta.url), 'million'))]);
  report(
    'Start-up',
    await race({
      node: () => node('-e', ''),
      'pincer run pursuit --ticks 1': () => node(cli, 'run', 'pursuit', '--ticks', '1'),
    }),
    'node',
  );
}

async function flocks() {
  const steps = 5;
  const sizes = [1e3, 1e4, 1e5];
  const fly = (birds) => (seed) =>
    run(flocking, { seed, params: { size: 'large', birds, steps } }).finish().metrics;
  const results = await race(Object.fromEntries(sizes.map((birds) => [birds, fly(birds)])), {
    rounds: 7,
    warmUp: 3,
  });
  table(
    'Flocking at one density',
    sizes.map((birds) => ({
      birds,
      'ns a bird and tick': (results[birds].ms * 1e6) / birds / steps,
      neighbours: results[birds].values[0].meanNeighbours,
    })),
  );
}

/** The same agents and rule in each world: count those in range, find the nearest, and move. */
async function shapes() {
  const [agents, steps, side] = [20_000, 5, 200];
  const dot = kind('dot', { position: vec2(), seen: 0 });
  const world = (extent, place, turnover = 0) => {
    const live = dot.does(({ act }) =>
      act((self) => {
        self.seen = self.count(dot, 2) + self.nearest(dot).distance;
        self.moveTo(self.randomPlaceNear(0.5));
        if (!self.random.chance(turnover)) return;
        self.die();
        self.world.spawn(dot);
      }),
    );
    const setup = (it) =>
      it.populate(dot, agents, (i) => (place ? { position: place(it.random, i) } : {}));
    const shaped = model('shape', {
      space: continuous({ size: [extent, extent], wrap: true }),
      setup,
      stages: [sequential(live)],
    });
    return (seed) => run(shaped, { seed, ticks: steps }).finish().done;
  };
  const square = (random, corner, width) => ({
    x: corner + random.next() * width,
    y: corner + random.next() * width,
  });
  const results = await race(
    {
      even: world(side),
      'one cluster in a vast world': world(1e7, (random) => square(random, 5e6, side)),
      'two far clusters': world(1e7, (random, i) =>
        square(random, (i % 2) * 3e6, side / Math.SQRT2),
      ),
      'vast and sparse': world(1e7),
      'a tenth die and are born each tick': world(side, undefined, 0.1),
    },
    { rounds: 5 },
  );
  table(
    'Shapes of world, 20,000 agents',
    Object.entries(results).map(([shape, { ms }]) => ({
      shape,
      'ns an agent and tick': (ms * 1e6) / agents / steps,
    })),
  );
}

async function ticks() {
  const dot = kind('dot', { position: vec2() });
  const chase = dot.does(({ act }) => act((self) => self.moveBy(self.nearest(dot).offset, -0.01)));
  const four = model('four', {
    space: continuous({ size: [9, 9], wrap: true }),
    setup: (world) => world.populate(dot, 4),
    stages: [chase],
  });
  const play = (of, params) => (round) => {
    let made = 0;
    for (let game = 0; made < 20_000; game++)
      made += run(of, { seed: `${round} ${game}`, params, ticks: 500 }).finish().snapshot.tick;
    return made;
  };
  const results = await race(
    { 'nearest and move': play(four), pursuit: play(pursuit, { strategy: 'aim-and-miss' }) },
    { rounds: 5 },
  );
  table(
    'Four agents, set-up included',
    Object.entries(results).map(([rule, { ms, values }]) => ({
      rule,
      'ticks a second': (values[0] / ms) * 1000,
    })),
  );
}
