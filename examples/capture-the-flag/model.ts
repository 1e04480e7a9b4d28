/** Four a side. Red keeps to one strategy; blue works out which, and counters it. */
import { continuous, model, near, number, oneOf, sequential } from 'pincer';
import { move } from 'pincer/steering';
import { follow, inferStrategy, report, select, team } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { captures, LENGTH, player, referee, spot, TEAMS, WIDTH } from './field.js';
import { payoffs, scouting, strategies, zoneOf } from './playbook.js';
import { guard, hunter, lurker, raider } from './policies.js';

export { payoffs, player, strategies, zoneOf };

const foes = near(player, { within: 25, different: 'team' });

/** Every two seconds, since sightings closer in time say the same thing twice. */
const scout = player
  .does(({ act }) =>
    act((self) =>
      report(
        self,
        foes(self).map((foe) => ({ agent: foe.id, zone: zoneOf(foe) })),
      ),
    ),
  )
  .while((world) => world.tick % 20 === 0);

const play = player.does(({ sense, decide, act }) =>
  pipe(
    sense({ foes }),
    decide(follow(strategies, { raider, guard, hunter, lurker })),
    // A matrix performs its own choice. The other three decide on a motion.
    act((self, decision) => 'force' in decision && move(self, decision)),
  ),
);

const params = {
  red: oneOf('balanced', 'rush', 'ambush'),
  blue: oneOf('adaptive', 'balanced', 'rush', 'ambush'),
  seconds: number(120, { min: 1 }),
};

export default model('capture-the-flag', params, (chosen) => {
  const red = team('red', { members: player, strategies, start: chosen.red });
  const blue = team('blue', {
    members: player,
    strategies,
    inference: { red: inferStrategy(scouting) },
    ...(chosen.blue === 'adaptive' ? { selection: select({ payoffs }) } : { start: chosen.blue }),
  });
  return {
    space: continuous({ size: [LENGTH, WIDTH] }),
    step: 0.1,
    setup(world) {
      for (const team of TEAMS)
        world.populate(player, 4, (i) => ({ team, position: spot(team, 3, 6 + 6 * i) }));
    },
    stages: [red, blue, sequential(play), referee, scout],
    until: (world) => world.time >= chosen.seconds,
    metrics: {
      redCaptures: (world) => world.get(captures.red),
      blueCaptures: (world) => world.get(captures.blue),
      identified: (world) => +((blue.get(world)?.rivals.red?.belief[chosen.red] ?? 0) > 0.5),
    },
  };
});
