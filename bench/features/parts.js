// A small model for each part that stands on the engine, as a function of its number of agents.
import {
  after,
  chronological,
  continuous,
  grid,
  kind,
  level,
  links,
  machine,
  near,
  networks,
  oneOf,
  solid,
  vec2,
} from 'pincer';
import { dynamics } from 'pincer/dynamical';
import { family, interaction, matrix } from 'pincer/interactions';
import { delay, throttleTime } from 'pincer/operators';
import { below, rules } from 'pincer/rules';
import { blend, drive, pointMass, separation, wander } from 'pincer/steering';
import { follow, team } from 'pincer/strategy';
import { pipe, scan } from 'rxjs';
import { add, dot, onPlane, side } from './engine.js';

const bird = kind('bird', { position: vec2(), velocity: vec2() });
const player = kind('player', { team: oneOf('red'), level: 0 });
const friends = links('friends');

const mood = machine('mood', {
  states: {
    rest: { do: () => 0, to: { work: 0.3 } },
    work: { do: () => 1, to: { rest: after(2) } },
  },
});
const thrift = rules('thrift', { kind: dot }, (rule) => [
  rule('earn', 1)
    .when('self', { level: below(5) })
    .decide(1),
  rule('spend').decide(-3),
]);
const hunger = dynamics('hunger', dot, { flow: { level: ({ level }) => 1 - level } });

const Greet = interaction('Greet', { actions: ['smile', 'target:smile'] });
const dots = family(dot, { smile: (self) => add(self, 1) });
const greetings = matrix('greetings', { dots }, { dots: { dots: Greet(0, { within: 2 }) } });

const strategies = { mixed: { shares: { runner: 2, anchor: 1 } } };
const deciding = (decider) => onPlane(({ decide, act }) => pipe(decide(decider), act(add)));
const resting = onPlane(({ act }) => act(() => {}));

/** A square of open floor with a pillar at every fourth cell. */
const hall = (width) =>
  level(
    Array.from({ length: width }, (_, y) =>
      Array.from({ length: width }, (_, x) => (x % 4 === 2 && y % 4 === 2 ? '#' : '.')).join(''),
    ),
  );

export const PARTS = {
  "Pincer's time operators": onPlane(({ act }) => pipe(throttleTime(2000), delay(1000), act(add))),
  "RxJS's own scan": onPlane(({ act }) =>
    pipe(
      scan((sum) => sum + 1, 0),
      act(add),
    ),
  ),
  'a machine': deciding(mood),
  rules: deciding(thrift),
  dynamics: onPlane(({ decide }) => decide(hunger)),
  interactions: (agents) => ({ ...resting(agents), stages: [greetings] }),
  steering: (agents) => ({
    ...resting(agents),
    setup: (world) => world.populate(bird, agents),
    stages: [
      bird.does(({ act }) =>
        act(
          drive(
            pointMass({ maxSpeed: 1, maxForce: 1 }),
            blend(separation(near(bird, 2)), wander()),
          ),
        ),
      ),
    ],
  }),
  'a team': (agents) => ({
    setup: (world) => world.populate(player, agents),
    stages: [
      team('red', { members: player, strategies }),
      player.does(({ decide, act }) =>
        pipe(decide(follow(strategies, { runner: () => 1, anchor: () => 0 })), act(add)),
      ),
    ],
  }),
  links: (agents) => ({
    ...resting(agents),
    setup: (world) => {
      world.populate(dot, agents);
      friends.connect(dot, networks.random({ degree: 6 }));
    },
    stages: [dot.does(({ act }) => act((self) => add(self, self.count(dot, friends))))],
  }),
  'continuous time': (agents) => ({
    ...resting(agents),
    stages: [chronological(dot.does(({ act }) => act((self) => add(self, 1))).atRate(1))],
  }),
  'solid bodies': (agents) => ({
    ...onPlane(({ act }) => act((self) => self.moveTo(self.randomPlaceNear(0.5))))(agents),
    space: continuous({ size: [side(agents), side(agents)] }),
    solids: [solid(dot, { radius: 0.4 })],
  }),
  'routes on a level': (agents) => ({
    ...onPlane(({ act }) => act((self) => self.moveToward({ x: 0, y: 0 })))(agents),
    space: grid({ size: [side(agents), side(agents)], terrain: hall(side(agents)) }),
  }),
};
