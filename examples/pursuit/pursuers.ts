import { machine, vec, weighted, type Decider, type Vec2 } from 'pincer';
import { aimedAt, follow, inferStrategy, library, report, select, team } from 'pincer/strategy';
import type { Sighting } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { aim, evader, pursuer, turning } from './arena.js';
import { flee, type Scene } from './evasion.js';
import { onRoute, type Route } from './routes.js';

const strategies = {
  direct: ['direct', 'direct', 'direct'],
  'aim-and-miss': ['left', 'lead', 'right'],
} as const;

type Move = Decider<typeof pursuer.values, { target: { offset: Vec2 } }, number>;
const missing =
  (side: number): Move =>
  (_, { target }) =>
    vec.angle(aim(target.offset, side));

/** How a pursuer aims. A role makes one of its states likely, and rules none out. */
const move = machine('move', {
  states: { direct: missing(0), missLeft: missing(1), missRight: missing(-1) },
});
const policies = {
  direct: weighted(move, { missLeft: 0, missRight: 0 }),
  lead: weighted(move, { direct: 40 }),
  left: weighted(move, { missLeft: 40 }),
  right: weighted(move, { missRight: 40 }),
};

export const chase = (speed: number) =>
  pursuer.does(({ sense, share, decide, act }) =>
    pipe(
      sense({ target: (self) => self.near(evader)[0] }),
      share((_, { target }) => target.bearing),
      act((self, { target, heard }) => {
        const line = heard.map(({ value }) => vec.fromAngle(value)).reduce((a, b) => vec.add(a, b));
        self.side = vec.cross(line, vec.normalize(target.offset));
      }),
      decide(follow(strategies, policies)),
      act((self, heading) => {
        self.heading = heading;
        self.moveBy(vec.fromAngle(heading, speed * self.world.step));
      }),
    ),
  );

/** An evader that only flees heads where `flee` says. One that plans often does not. */
const evaders = library({
  policies: {
    fleeing: aimedAt<Sighting & Scene>((_, before) => before && flee(before), { spread: 0.3 }),
    planning: aimedAt<Sighting & Scene>((_, before) => before && flee(before), {
      spread: 1,
      stray: 0.5,
    }),
  },
  strategies: { simple: ['fleeing'], 'look-ahead': ['planning'] },
  unknown: 0,
});

const running = (route: Route) =>
  aimedAt<Sighting & Scene>((_, before) => before && onRoute(route, before.position), {
    spread: 0.1,
  });
const runners = library({
  policies: { weave: running('weave'), slip: running('slip') },
  strategies: { weave: ['weave'], slip: ['slip'] },
  unknown: 0,
});

export const watch = pursuer.does(({ act }) =>
  act((self, tick) => {
    if (!turning(tick)) return;
    const { id, position, heading } = self.near(evader)[0];
    const pursuers = self.world.all(pursuer).map((mate) => mate.position);
    report(self, { agent: id, position, heading, pursuers });
  }),
);

/** The chance of a capture. Direct pursuit is enough until the evader is seen to plan. */
const payoffs = {
  direct: { simple: 1, 'look-ahead': 0 },
  'aim-and-miss': { simple: 1, 'look-ahead': 1 },
};

/** Against an evader that runs for the far wall, neither strategy is safe. */
const crossingPayoffs = {
  direct: { weave: 0, slip: 1 },
  'aim-and-miss': { weave: 1, slip: 0 },
};

export const pursuers = (strategy: keyof typeof strategies | 'adaptive', crossing: boolean) =>
  team('pursuers', {
    members: pursuer,
    strategies,
    rank: ({ side }) => side,
    ...(strategy === 'adaptive'
      ? {
          inference: { evader: inferStrategy(crossing ? runners : evaders) },
          selection: select({ payoffs: crossing ? crossingPayoffs : payoffs, switchCost: 0.8 }),
        }
      : { start: strategy }),
  });
