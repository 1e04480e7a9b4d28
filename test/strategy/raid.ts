/** Four raiders each favour a gate, and four guards score for each raider whom they meet. */
import { kind, model, oneOf, run, state } from 'pincer';
import { follow, inferStrategy, report, team } from 'pincer/strategy';
import { pipe } from 'rxjs';

const player = kind('player', { team: oneOf('red', 'blue'), gate: 'west' });
const met = state('met', 0);
export const strategies = { west: ['west'], split: ['west', 'east'], east: ['east'] };
export const raiders = (west) => [0, 1, 2, 3].map((i) => (i < west ? 'west' : 'east'));

const table = (west) => ({ west: { west, east: 1 - west }, east: { west, east: 1 - west } });
const known = inferStrategy({
  policies: { west: table(0.9), east: table(0.1) },
  strategies: { west: raiders(4) },
  unknown: 0.9,
});

const play = player.does(({ decide, act }) =>
  pipe(
    decide(
      follow(strategies, {
        west: (self) => (self.random.chance(0.9) ? 'west' : 'east'),
        east: (self) => (self.random.chance(0.9) ? 'east' : 'west'),
      }),
    ),
    act((self, gate) => {
      self.gate = gate;
      const foes = self.world.all(player).filter(({ team }) => team !== self.team);
      report(
        self,
        foes.map(({ id, gate }) => ({
          agent: id,
          state: gate,
          position: { x: gate === 'west' ? 0 : 10, y: 0 },
        })),
      );
    }),
  ),
);

function count(world) {
  const atWest = (side) =>
    world.all(player).filter(({ team, gate }) => team === side && gate === 'west').length;
  met.add(4 - Math.abs(atWest('red') - atWest('blue')));
}

/** Plays against `west` raiders who favour the west gate, and gives blue's score and its views. */
export function raid(west, { inference = known, selection }, seed, ticks = 10) {
  const red = team('red', { members: player, strategies: { any: raiders(west) } });
  const blue = team('blue', {
    members: player,
    strategies,
    inference: { red: inference },
    selection,
  });
  const game = model('raid', {
    setup: (world) => world.populate(player, 8, (i) => ({ team: i < 4 ? 'red' : 'blue' })),
    stages: [red, blue, play, count],
  });
  const match = run(game, { seed, ticks });
  const views = [];
  match.world$.subscribe((snapshot) => views.push(blue.get(snapshot)));
  return { result: match.finish().snapshot.get(met), views };
}
