/** Four policies, each made in another way. */
import { near, nearest } from 'pincer';
import { dynamics } from 'pincer/dynamical';
import { family, interaction, matrix } from 'pincer/interactions';
import { below, rules } from 'pincer/rules';
import * as s from 'pincer/steering';
import { depthOf, HALFWAY, OUR_FLAG, player, spot, THEIR_FLAG, type Player } from './field.js';

const jog = s.pointMass({ maxSpeed: 4, maxForce: 12 });
const sprint = s.pointMass({ maxSpeed: 7, maxForce: 20 });
const dash = s.pointMass({ maxSpeed: 13, maxForce: 100 });
const foe = nearest(player, { different: 'team' });
const standAt = (depth: number) => s.arrive((self: Player) => spot(self.team, depth));

const raid = s.blend(
  s.seek((self: Player) => spot(self.team, self.carrying ? OUR_FLAG : THEIR_FLAG)),
  s.evade(foe, { within: 5 }),
  s.separation(near(player, 6)),
  [0.5, s.wander()],
);

/** A steering blend: for a flag and back, around whoever is in the way. */
export const raider = s.steer(sprint, raid);

/** A rule base: stays by the flag, and goes for those who come near. */
export const guard = rules('guard', { kind: player, sensed: { foes: player } }, (rule) => [
  rule('challenge', 1)
    .when('foes', { distance: below(8) })
    .delegate(s.steer(jog, s.pursue(foe))),
  rule('stand').delegate(s.steer(jog, standAt(OUR_FLAG + 4))),
]);

const Chase = interaction('Chase', { trigger: 'target:intruding', actions: 'chase' });
const Patrol = interaction('Patrol', { actions: 'patrol' });
const players = family(
  player,
  {
    intruding: (self) => depthOf(self) > HALFWAY,
    threat: (self) => (self.carrying ? THEIR_FLAG : 0) - depthOf(self),
    chase: s.drive(
      jog,
      s.pursue((self, intruder: Player) => intruder),
    ),
    patrol: s.drive(jog, standAt(20)),
  },
  { different: 'team' },
);

/** An interaction matrix: chases the most dangerous intruder, or else waits in midfield. */
export const hunter = matrix(
  'hunter',
  { players },
  { players: { players: Chase(1, { within: 15, policy: 'best:threat' }), alone: Patrol(0) } },
);

/** A dynamical agent: gets its breath at the line, and then makes a dash that few can stop. */
export const lurker = dynamics('lurker', player, {
  variables: { breath: 0 },
  modes: {
    wait: {
      do: s.steer(jog, standAt(HALFWAY - 3)),
      flow: { breath: (v) => (1 - v.breath) / 8 },
      to: { dash: (v) => v.breath > 0.9 },
    },
    dash: { do: s.steer(dash, raid), flow: { breath: -0.1 }, to: { wait: (v) => v.breath < 0 } },
  },
});
