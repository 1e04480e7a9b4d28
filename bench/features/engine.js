// A small model for each feature of the engine, as a function of its number of agents.
import {
  continuous,
  event,
  fold,
  foldNear,
  graph,
  grid,
  kind,
  layer,
  near,
  nearest,
  oneOf,
  sequential,
  state,
  vec2,
} from 'pincer';
import { pipe } from 'rxjs';

export const dot = kind('dot', { position: vec2(), team: oneOf('a', 'b'), level: 0, trail: [] });
const node = kind('node', { position: 0, ill: false });
const ping = event('ping');
const scent = layer('scent');
const scores = state('scores', {});

export const side = (agents) => Math.round(Math.sqrt(agents) * 2);
const plane = (agents) => continuous({ size: [side(agents), side(agents)], wrap: true });
const crowd = (agents) => (world) =>
  world.populate(dot, agents, (i) => ({ team: i % 2 ? 'a' : 'b' }));
export const onPlane =
  (chain, stage = (it) => it) =>
  (agents) => ({ space: plane(agents), setup: crowd(agents), stages: [stage(dot.does(chain))] });
export const add = (self, amount) => (self.level += amount);

export const ENGINE = {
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
