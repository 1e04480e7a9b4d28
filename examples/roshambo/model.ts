/** Rock, paper, scissors: a player that infers how its rival chooses, against scripted rivals. */
import { integer, kind, model, oneOf, simultaneous, state, type Random } from 'pincer';
import { pipe } from 'rxjs';
import { payoff, type Move, type Round } from './game.js';
import { choose, player } from './player.js';

export const reader = kind('reader', { move: 0 });
export const rival = kind('rival', { move: 0 });
export const lastRound = state<Round | null>('lastRound', null);
export const netWins = state('netWins', 0);

/** Scripted opponents. In `last`, `theirs` is the script's own move. */
type Script = (last: Round, random: Random, tick: number) => Move;
const SCRIPTS = {
  biased: (_, random) => random.weighted([2, 5, 3]),
  cycle: ({ theirs }) => (theirs + 1) % 3,
  'beat-last': ({ ours }) => (ours + 1) % 3,
  'win-stay': (last, random) =>
    payoff(last) < 0 ? last.theirs : (last.theirs + 1 + random.int(2)) % 3,
  random: (_, random) => random.int(3),
} satisfies Record<string, Script>;
const switching: Script = (last, random, tick) =>
  Object.values(SCRIPTS)[Math.floor(tick / 100) % 4](last, random);

const params = {
  opponent: oneOf('switching', 'biased', 'cycle', 'beat-last', 'win-stay', 'random'),
  throws: integer(1000, { min: 1 }),
};

export default model('roshambo', params, ({ opponent, throws }) => {
  const script: Script = { ...SCRIPTS, switching }[opponent];
  const read = reader.does(({ decide, act }) =>
    pipe(
      decide(() => lastRound.get()),
      player,
      act((self, gains) => (self.move = choose(gains, self.random))),
    ),
  );
  const follow = rival.does(({ act }) =>
    act(
      (self, tick) =>
        (self.move = script(lastRound.get() ?? { ours: 0, theirs: 0 }, self.random, tick)),
    ),
  );
  return {
    setup: (world) => [world.spawn(reader), world.spawn(rival)],
    stages: [
      simultaneous(read, follow),
      (world) => {
        const round = { ours: world.all(reader)[0].move, theirs: world.all(rival)[0].move };
        lastRound.set(round);
        netWins.add(payoff(round));
      },
    ],
    until: ({ tick }) => tick === throws,
    metrics: { netWins: (world) => world.get(netWins) },
  };
});
