/** The field, and the rules of the game. Each base has flags enough for every raider. */
import { kind, oneOf, state, vec2, type Agent, type Vec2 } from 'pincer';

export const [LENGTH, WIDTH] = [60, 30];
export const TEAMS = ['red', 'blue'] as const;
type Side = (typeof TEAMS)[number];

export const player = kind('player', {
  team: oneOf(...TEAMS),
  position: vec2(),
  velocity: vec2(),
  carrying: false,
});
export type Player = Agent<typeof player.values>;

export const captures = { red: state('redCaptures', 0), blue: state('blueCaptures', 0) };

/** Depths: distances from a team's own end, which make one policy serve both sides. */
export const [OUR_FLAG, HALFWAY, THEIR_FLAG] = [5, LENGTH / 2, LENGTH - 5];

export const spot = (team: Side, depth: number, y = WIDTH / 2): Vec2 => ({
  x: team === 'red' ? depth : LENGTH - depth,
  y,
});

export const depthOf = ({ team, position }: { team: Side; position: Vec2 }): number =>
  spot(team, position.x).x;

/** An intruder who is touched starts again. A flag counts once it is over the halfway line. */
export const referee = player.does(({ act }) =>
  act((self) => {
    const { team } = self;
    const intruding = depthOf(self) > HALFWAY;
    if (intruding && self.nearest(player, { within: 1, different: 'team' })) {
      self.carrying = false;
      self.moveTo(spot(team, 0, self.random.between(0, WIDTH)));
    } else if (self.distanceTo(spot(team, THEIR_FLAG)) < 2) {
      self.carrying = true;
    } else if (self.carrying && !intruding) {
      self.carrying = false;
      captures[team].add(1);
      self.world.emit('capture', { team, by: self.id });
    }
  }),
);
