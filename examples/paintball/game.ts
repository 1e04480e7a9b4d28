/** One match between any two teams. */
import { oneOf, state, type Definition, type Stage, type World } from 'pincer';
import { placeOf, space, type Lane, type Side } from './field.js';
import { match, play, player } from './player.js';

const [END_GAME, LIMIT] = [40, 80];

const result = state('result', oneOf('playing', 'blue', 'red', 'draw'));

/** `blue` and `red` are teams of those names, each with any stages that give it orders. */
export function game(blue: Stage, red: Stage, muddy: Lane[] = []): Definition<'won'> {
  return {
    space,
    setup: (world) => {
      if (muddy.length > 0) match.set({ ...match.get(), mud: muddy });
      for (const side of ['blue', 'red'] satisfies Side[])
        world.populate(player, 5, () => ({
          team: side,
          position: placeOf('base', side),
          boldness: world.random.between(0.8, 1.25),
        }));
    },
    stages: [red, blue, play, referee],
    until: (world) => world.get(result) !== 'playing',
    metrics: { won: (world) => ({ blue: 1, red: 0, draw: 0.5, playing: 0.5 })[world.get(result)] },
  };
}

function referee(world: World): void {
  const tally = { blue: 0, red: 0 };
  const carrying = { blue: false, red: false };
  const won = { blue: false, red: false };
  for (const { team, carrying: flag, post, pace } of world.all(player)) {
    tally[team]++;
    carrying[team] ||= flag;
    won[team] ||= flag && post === 'base' && pace === 0;
  }
  const [blue, red] = [won.blue || tally.red === 0, won.red || tally.blue === 0];
  if (blue || red || world.time >= LIMIT) result.set(blue === red ? 'draw' : blue ? 'blue' : 'red');
  match.set({
    ...match.get(),
    carrying,
    endGame: world.time >= END_GAME || Math.min(tally.blue, tally.red) <= 1,
  });
}
