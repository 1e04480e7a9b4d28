// The time of a tick in which a team plays shares, and of an update that infers them, at several sizes.
import { kind, model, Random, run } from 'pincer';
import { bayesFilter, follow, inferStrategy, report, team } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { race, table } from '../harness.js';

const MID = { runner: 0.8, scout: 0.6, guard: 0.4, anchor: 0.2 };
const names = Object.keys(MID);
const byPolicy = (make) => Object.fromEntries(names.map((name) => [name, make(MID[name])]));
const random = new Random('large teams');
const strategies = Object.fromEntries(
  Array.from({ length: 10 }, (_, i) => [`s${i}`, { shares: byPolicy(() => random.between(0, 1)) }]),
);
const post = (chance, mid) => (chance.chance(mid) ? 'mid' : 'home');
const row = (mid) => ({ home: 1 - mid, mid });

const soldier = kind('soldier', { post: 'home' });
const army = team('army', { members: soldier, strategies });
const march = soldier.does(({ decide, act }) =>
  pipe(
    decide(
      follow(
        army,
        byPolicy((mid) => (self) => post(self.random, mid)),
      ),
    ),
    act((self, next) => (self.post = next)),
  ),
);

const known = { policies: byPolicy((mid) => ({ home: row(mid), mid: row(mid) })), strategies };
const sightingsIn = (world) =>
  world.all(soldier).map(({ id, post: state }) => ({ agent: id, state }));
const scout = kind('scout', {});
const watchers = [
  team('scouts', {
    members: scout,
    strategies: { watch: ['watch'] },
    inference: { army: inferStrategy(known) },
  }),
  scout.does(({ act }) => act((self) => report(self, sightingsIn(self.world)))),
];

const rows = [];
for (const size of [1000, 4000, 16_000]) {
  const drill = (...more) =>
    model('drill', {
      setup: (world) => (world.populate(soldier, size), world.spawn(scout)),
      stages: [army, march, more],
      commands: { order: (world, name) => army.order(world, name) },
    });
  const [steady, switching] = [1, 2].map((seed) => run(drill(), { seed }));
  const watched = run(drill(watchers), { seed: 3 });
  const filter = bayesFilter(known);
  const frames = Array.from({ length: 40 }, () => steady.step()).map((world) => ({
    tick: world.tick,
    sightings: sightingsIn(world),
  }));
  let state = filter.initial;
  const { play, order, infer, both } = await race(
    {
      play: () => void steady.step(),
      order: (round) => void (switching.send('order', `s${1 + (round % 9)}`), switching.step()),
      both: () => void watched.step(),
      infer: (round) => void filter.belief((state = filter.step(state, frames[round]))),
    },
    { rounds: 25, warmUp: 15 },
  );
  rows.push({
    members: size,
    'a tick, ms': play.ms,
    'with a switch, ms': order.ms,
    'an update and its belief, ms': infer.ms,
    'a tick with a team that infers, ms': both.ms,
    'belief in the truth': filter.belief(state).belief.s0,
  });
}
table('Ten strategies of four policies, with every member seen', rows);
