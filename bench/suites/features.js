// What each feature of the engine costs for an agent and tick, at a usual size and at ten times that.
import {
  continuous,
  event,
  fold,
  foldNear,
  graph,
  grid,
  host,
  kind,
  layer,
  loadGame,
  model,
  near,
  nearest,
  oneOf,
  run,
  saveGame,
  sequential,
  state,
  vec2,
} from 'pincer';
import { pipe } from 'rxjs';
import { race, table } from '../harness.js';

const TICKS = 10;
const dot = kind('dot', { position: vec2(), team: oneOf('a', 'b'), level: 0, trail: [] });
const node = kind('node', { position: 0, ill: false });
const ping = event('ping');
const scent = layer('scent');
const scores = state('scores', {});

const side = (agents) => Math.round(Math.sqrt(agents) * 2);
const plane = (agents) => continuous({ size: [side(agents), side(agents)], wrap: true });
const crowd = (agents) => (world) =>
  world.populate(dot, agents, (i) => ({ team: i % 2 ? 'a' : 'b' }));
const onPlane =
  (chain, stage = (it) => it) =>
  (agents) => ({ space: plane(agents), setup: crowd(agents), stages: [stage(dot.does(chain))] });
const add = (self, amount) => (self.level += amount);

const FEATURES = {
  'a bare act': onPlane(({ act }) => act((self) => add(self, 1))),
  fold: onPlane(({ act }) =>
    pipe(
      fold('turns', 0, (turns) => turns + 1),
      act(add),
    ),
  ),
  'tell an event, and hear one': onPlane(({ act, on }) =>
    pipe(
      act((self) => ping.tell(self.id ^ 1, 1)),
      on(ping),
      act((self, { data }) => add(self, data)),
    ),
  ),
  'sense the nearest': onPlane(({ sense }) => sense({ other: nearest(dot) })),
  'sense 7 neighbours': onPlane(({ sense }) => sense({ others: near(dot, 3) })),
  'fold over 7 neighbours': onPlane(({ sense }) =>
    sense({ gaps: foldNear(dot, 3, 0, (sum, { distance }) => sum + distance) }),
  ),
  'the mean over a kind, sequential': onPlane(
    ({ act }) => act((self) => (self.level = self.mean(dot, 'level') + 0.1)),
    sequential,
  ),
  'a random one of a kind': onPlane(({ act }) =>
    act((self) => add(self, self.randomOne(dot).level)),
  ),
  'update a state': onPlane(({ act }) =>
    act((self, tick) => scores.update((all) => (all[`agent ${self.id}`] = tick))),
  ),
  'share with the team': onPlane(({ share, act }) =>
    pipe(
      share((self) => self.level),
      act((self, { heard }) => add(self, heard.length)),
    ),
  ),
  'share within a radius': onPlane(({ share }) =>
    share((self) => self.level, { radius: 3, loss: 0.1 }),
  ),
  'share within a radius, sequential': onPlane(
    ({ share }) => share((self) => self.level, { radius: 3 }),
    sequential,
    state,
  ),
  claim: onPlane(({ act }) =>
    act((self) => self.claim(self.nearest(dot), (winner) => add(winner, 1))),
  ),
  'push to an array field': onPlane(({ act }) => act((self, tick) => self.trail.push(tick))),
  'a layer of 4 cells an agent': (agents) => ({
    space: grid({ size: [side(agents), side(agents)], wrap: true }),
    setup: crowd(agents),
    stages: [
      dot.does(({ act }) =>
        act((self) => [self.moveTo(self.randomPlaceNear()), scent.add(self, 1)]),
      ),
      () => scent.diffuse(0.1),
    ],
  }),
  'contagion on a graph': (agents, random) => ({
    space: graph({
      nodes: agents,
      edges: Array.from({ length: 4 * agents }, (_, i) => [i >> 2, random.int(agents)]),
    }),
    setup: (world) => world.populate(node, agents, (i) => ({ position: i, ill: i < 5 })),
    stages: [
      node.does(({ act }) =>
        act((self) => (self.ill ||= self.count(node, { within: 1, where: { ill: true } }) > 0)),
      ),
    ],
  }),
};

const built = (define, agents) => model('feature', {}, (_, random) => define(agents, random));
const contenders = {
  ...Object.fromEntries(
    Object.entries(FEATURES).map(([name, define]) => [
      name,
      (agents, seed) => run(built(define, agents), { seed, ticks: TICKS }).finish(),
    ]),
  ),
  'snapshot.all': (agents, seed) => {
    const running = run(built(FEATURES['a bare act'], agents), { seed });
    for (let tick = 0; tick < TICKS; tick++) running.step().all(dot);
  },
  "a host's poses": (agents, seed) => {
    const game = host(built(FEATURES['a bare act'], agents), { seed });
    for (let tick = 0; tick < TICKS; tick++) {
      for (let id = 0; id < agents; id++) game.set(dot, id, { position: { x: tick, y: id } });
      game.advance(1);
    }
  },
  'a save and a load': (agents, seed) => {
    const game = built(FEATURES['a bare act'], agents);
    let ai = host(game, { seed });
    for (let tick = 0; tick < TICKS; tick++) ai = loadGame(game, saveGame(ai));
  },
  'ask, and be answered at once': (agents, seed) => {
    const asking = onPlane(({ ask, act }) =>
      pipe(
        ask(async () => 1),
        act(add),
      ),
    );
    return run(built(asking, agents), { seed, ticks: TICKS }).finishAsync();
  },
};

const rows = [];
for (const [feature, go] of Object.entries(contenders)) {
  const sizes = [2000, 20_000];
  const results = await race(
    Object.fromEntries(
      sizes.map((agents) => [agents, async (seed) => void (await go(agents, seed))]),
    ),
    { rounds: 3 },
  );
  rows.push({
    feature,
    ...Object.fromEntries(
      sizes.map((agents) => [`${agents} agents`, (results[agents].ms * 1e6) / agents / TICKS]),
    ),
  });
}
table('Nanoseconds for an agent and tick, set-up included', rows);
