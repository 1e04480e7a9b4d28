/** All that Pincer does in this game: read the player's habit, and say where each hunter should go. */
import { event, kind, model, nearest, sequential, vec, vec2 } from 'pincer';
import type { Decider, Vec2 } from 'pincer';
import { delay, sequence, wait } from 'pincer/operators';
import { aimedAt, follow, inferStrategy, library, report, select, team } from 'pincer/strategy';
import type { Sighting } from 'pincer/strategy';
import { pipe } from 'rxjs';

export const player = kind('player', { position: vec2(), velocity: vec2() });
/** The game writes `position`, and reads `intent`: the direction in which to run. */
export const hunter = kind('hunter', { position: vec2(), intent: vec2() });
/** The game tells each hunter of a catch. */
export const caught = event('caught');

/** The angle about the arena's centre that the player covers in a second, with its sign. */
const lapRate = ({ position, velocity }: typeof player.values): number =>
  vec.cross(position, velocity) / Math.max(4, vec.dot(position, position));

type Glimpse = Sighting & { round: number; away: number };
const habits = library({
  policies: {
    circling: aimedAt<Glimpse>(({ round }) => round, { spread: 0.5, stray: 0.3 }),
    fleeing: aimedAt<Glimpse>(({ away }) => away, { spread: 0.7, stray: 0.3 }),
  },
  strategies: { circling: ['circling'], fleeing: ['fleeing'] },
  switchProbability: 0.02,
});

export const squad = team('squad', {
  members: hunter,
  strategies: {
    pincer: ['chase', 'left', 'right'],
    ambush: ['chase', 'headOff', 'cutAcross'],
  },
  inference: { player: inferStrategy(habits) },
  selection: select({
    payoffs: { pincer: { circling: 0, fleeing: 1 }, ambush: { circling: 1, fleeing: 0.5 } },
    switchCost: 0.3,
  }),
});

type Prey = typeof player.values & { offset: Vec2; distance: number };
type Policy = Decider<typeof hunter.values, { prey?: Prey }, Vec2>;

const flank =
  (angle: number): Policy =>
  (_, { prey }) =>
    prey && vec.rotate(prey.offset, angle * Math.min(1, prey.distance / 10));

/** Runs to where the player's lap will be, `patience` seconds on for each metre between them. */
const waylay =
  (patience: number): Policy =>
  (self, { prey }) =>
    prey && self.offsetTo(vec.rotate(prey.position, lapRate(prey) * patience * prey.distance));

const hunt = hunter.does(({ sense, act, decide, mergeOn }) =>
  pipe(
    sense({ prey: nearest(player) }),
    delay(100), // a hunter's reaction time
    decide(
      follow(squad, {
        chase: flank(0),
        left: flank(0.7),
        right: flank(-0.7),
        headOff: waylay(0.12),
        cutAcross: waylay(0.07),
      }),
    ),
    mergeOn(caught),
    // After a catch they stand still, and give the player a head start.
    sequence((way) => (caught.is(way) ? [{ x: 0, y: 0 }, wait(500)] : [way]), {
      interrupt: caught.is,
    }),
    act((self, way) => (self.intent = vec.normalize(way))),
  ),
);

/** The nearest hunter tells the squad which way a moving player heads, and which ways circling and fleeing would lead. */
const watch = player.does(({ act }) =>
  act((self) => {
    const witness = self.nearest(hunter);
    if (!witness || vec.length(self.velocity) < 1) return;
    const round = vec.angle(self.position) + (Math.sign(lapRate(self)) * Math.PI) / 2;
    report(witness, {
      agent: self.id,
      heading: vec.angle(self.velocity),
      round,
      away: witness.bearing + Math.PI,
    });
  }),
);

export default model('three-squad', { step: 0.1, stages: [squad, sequential(watch), hunt] });
