import type { Random } from 'pincer';
import { bayesFilter, select, type Situation } from 'pincer/strategy';
import { defer, map, type Observable } from 'rxjs';
import { MOVES, payoff, type Move, type Round } from './game.js';
import { hypotheses } from './hypotheses.js';

/** A throw, with the chance that each hypothesis gave it. */
type Throw = { agent: string; chances: number[] };

const names = hypotheses().forecasts.map(
  (_, h) => ['random', 'all-predictors'][h] ?? `predictor-${h - 1}`,
);
const byName = <T>(names: readonly string[], value: (i: number) => T) =>
  Object.fromEntries(names.map((name, i) => [name, value(i)]));

/** The opponent is a team of one, and each hypothesis is a strategy that it may take up or drop. */
const filter = bayesFilter<Throw>(
  {
    policies: byName(names, (h) => (seen: Throw) => seen.chances[h]),
    strategies: byName(names, (h) => [names[h]]),
    priors: { 'all-predictors': 50 },
    switchProbability: 0.005,
    unknown: 0,
  },
  { segments: 1 },
);

const payoffs = byName(MOVES, (ours) => byName(MOVES, (theirs) => payoff({ ours, theirs })));

/** Takes each last round, which is null before the first, and gives the expected gain of each of our moves. */
export const player = (rounds: Observable<Round | null>): Observable<number[]> =>
  defer(() =>
    rounds.pipe(
      map(reader()),
      select({ payoffs, switchCost: 0 }),
      map(({ expected = {} }) => MOVES.map((move) => expected[move])),
    ),
  );

/** The best move. Under a gain of 0.1 it is sometimes a random one, so that a weak guess is not given away. */
export function choose(gains: readonly number[], random: Random): Move {
  const best = Math.max(...gains);
  return best > 0.1 * random.next() ? gains.indexOf(best) : random.int(3);
}

/** Weighs the hypotheses by each round, and blends their forecasts into a belief about the next. */
function reader(): (round: Round | null, time: number) => Situation {
  const { forecasts, learn } = hypotheses();
  let state = filter.initial;
  return (round, time) => {
    if (round) {
      const chances = forecasts.map((forecast) => forecast[round.theirs]);
      state = filter.step(state, { tick: time, agent: 'rival', chances });
      learn(round);
    }
    const belief = byName(MOVES, (move) =>
      forecasts.reduce((sum, forecast, h) => sum + state.strategies[h] * forecast[move], 0),
    );
    return { time, strategy: MOVES[round?.ours ?? 0], rivals: { rival: { belief } } };
  };
}
