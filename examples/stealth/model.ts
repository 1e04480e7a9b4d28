/** A thief robs a museum at night. Four guards work out its style, and change their strategy to suit. */
import { continuous, model, oneOf, sequential, simultaneous, solid, vec } from 'pincer';
import type { Snapshot, Vec2, World } from 'pincer';
import { clock, door, gem, GRASP, guard, HAUL, REACH, thief } from './cast.js';
import { swing } from './doors.js';
import { think, walk } from './guards.js';
import { EXITS, FLOOR, museum, ROUND } from './museum.js';
import { look, missGems, radio, shout } from './senses.js';
import { chime, footsteps } from './sounds.js';
import { squad } from './squad.js';
import { scheme } from './styles.js';
import { goToGoal, obey, steal, stick } from './thief.js';

export { clock, door, gem, guard, museum, thief };

/** The seconds until the museum opens, and the thief must give up. */
export const NIGHT = 120;

function caught(world: Snapshot): boolean {
  const [robber] = world.all(thief);
  return (
    world.at(robber).count(guard, { within: REACH, visible: true, where: { doing: 'chase' } }) > 0
  );
}

function escaped(world: Snapshot): boolean {
  const [{ gems, position }] = world.all(thief);
  return gems >= HAUL && EXITS.some((exit) => world.space.distance(exit, position) < GRASP);
}

function setup(world: World): void {
  world.spawn(thief, { position: EXITS[0], goal: EXITS[0] });
  const starts = world.random.shuffled(FLOOR.filter(({ x }) => x > 12));
  world.populate(guard, 4, (i) => ({ position: starts[i], stop: (i * ROUND.length) / 4 }));
  for (const position of museum.centresOf('*')) world.spawn(gem, { position });
  for (const position of museum.centresOf('c')) world.spawn(clock, { position });
  for (const { position, name } of museum.doors) world.spawn(door, { position, name });
}

const params = {
  player: oneOf('sneak', 'runner', 'trickster', 'human'),
  squad: oneOf('adaptive', 'patrol', 'hunt', 'hold'),
};

export default model('stealth', params, ({ player, squad: strategy }) => ({
  space: continuous({ size: museum.size, terrain: museum }),
  step: 0.05,
  solids: [solid(guard, { radius: 0.3 }), solid(thief, { radius: 0.3 })],
  setup,
  stages: [
    squad(strategy),
    player === 'human' ? obey : [scheme(player), goToGoal],
    sequential(steal, missGems),
    simultaneous(look, footsteps, chime, swing),
    simultaneous(shout, radio),
    sequential(think),
    walk,
  ],
  until: (world) => caught(world) || escaped(world) || world.time >= NIGHT,
  metrics: {
    caught: (world) => +caught(world),
    escaped: (world) => +(escaped(world) && !caught(world)),
    gems: (world) => world.sum(thief, 'gems'),
  },
  commands: {
    steer: (_, { x, y }: Vec2) => {
      if (![x, y].every(Number.isFinite)) throw new Error('Steer with a direction: { x, y }.');
      stick.set(vec.limit({ x, y }, 1));
    },
  },
}));
