import { state, vec, vec2, type Vec2 } from 'pincer';
import { aimedAt, follow, inferStrategy, library, report, select, team } from 'pincer/strategy';
import type { Sighting } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { aim, evader, pursuer, turning } from './arena.js';
import { flee, lookAhead } from './evasion.js';
import { crosses, onRoute, type Route } from './routes.js';

export type Evader = 'look-ahead' | 'simple' | 'inferring' | 'human' | Route | 'either';

/** The direction in which a person steers. */
export const stick = state('stick', vec2());

const strategies = {
  'look-ahead': ['expectDirect'],
  wary: ['expectClaw'],
  simple: ['flee'],
  human: ['obey'],
} as const;

/** How the pursuers' policies look to their prey: a heading, given where the prey was. */
const aiming = (side: number) =>
  aimedAt<Sighting & { toMe: Vec2 }>((_, before) => before && vec.angle(aim(before.toMe, side)), {
    spread: 0.2,
    stray: 0.1,
  });
const chasers = library({
  policies: { direct: aiming(0), left: aiming(1), right: aiming(-1) },
  strategies: {
    direct: ['direct', 'direct', 'direct'],
    'aim-and-miss': ['left', 'direct', 'right'],
  },
});
const payoffs = {
  'look-ahead': { direct: 1, 'aim-and-miss': 0 },
  wary: { direct: 0, 'aim-and-miss': 1 },
};

const runner = (type: Route | 'either') =>
  team('evader', {
    members: evader,
    strategies: { weave: ['weave'], slip: ['slip'] },
    start: type === 'either' ? { weave: 0.5, slip: 0.5 } : type,
  });

export const evaders = (type: Evader) =>
  crosses(type)
    ? runner(type)
    : team('evader', {
        members: evader,
        strategies,
        ...(type === 'inferring'
          ? {
              inference: { pursuers: inferStrategy(chasers) },
              selection: select({ payoffs, switchCost: 0.5 }),
            }
          : { start: type }),
      });

/** The inferring evader judges each pursuer's heading by eye, to within about 0.15 radians. */
export const glance = evader.does(({ act }) =>
  act((self) => {
    const eye = self.world.stream('eye');
    const sightings = self.near(pursuer).map(({ id, heading, offset }) => ({
      agent: id,
      heading: eye.normal(heading, 0.15),
      toMe: vec.scale(offset, -1),
    }));
    report(self, sightings);
  }),
);

export const evade = (type: Evader, speed: number, pursuerSpeed: number) =>
  evader.does(({ when, sense, decide, act }) =>
    pipe(
      when((_, tick) => type === 'human' || turning(tick)),
      sense({
        position: (self) => self.position,
        pursuers: (self) => self.near(pursuer).map(({ position }) => position),
      }),
      decide(
        follow(strategies, {
          flee: (self, scene) => self.random.normal(flee(scene), 0.1),
          expectDirect: (self, scene) =>
            lookAhead(scene, { speed, pursuerSpeed, pincer: false }, self.random),
          expectClaw: (self, scene) =>
            lookAhead(scene, { speed, pursuerSpeed, pincer: true }, self.random),
          weave: (self, { position }) => self.random.normal(onRoute('weave', position), 0.05),
          slip: (self, { position }) => self.random.normal(onRoute('slip', position), 0.05),
          obey: () => (vec.length(stick.get()) > 0 ? vec.angle(stick.get()) : null),
        }),
      ),
      act((self, heading) => {
        self.moving = heading !== null;
        self.heading = heading ?? self.heading;
      }),
    ),
  );

export const dash = (speed: number) =>
  evader.does(({ act }) =>
    act((self) => self.moving && self.moveBy(vec.fromAngle(self.heading, speed * self.world.step))),
  );
