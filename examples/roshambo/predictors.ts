/** Predictors of a player's next move, each by one kind of regularity. None is made for any one opponent. */
import { minus, type Round } from './game.js';

/** Takes each round in turn, and gives a count in favour of each move coming next. */
export type Predictor = (round: Round, before: Round) => readonly number[];

type Side = keyof Round;
const SIDES: Side[] = ['ours', 'theirs'];

/** Ways to read a round as one symbol, from 0 to 8. */
type Reading = (round: Round, before: Round) => number;
const ours: Reading = (round) => round.ours;
const theirs: Reading = (round) => round.theirs;
const both: Reading = (round) => 3 * round.ours + round.theirs;
const outcome: Reading = (round) => minus(round.ours, round.theirs);
const turn: Reading = (round, before) => minus(round.theirs, before.theirs);
const outcomeAndTurn: Reading = (round, before) => 3 * outcome(round, before) + turn(round, before);

/** Fresh predictors of the next move of one side. Those of ours show what an opponent may expect. */
export function predictorsOf(side: Side): Predictor[] {
  const plain = [ours, theirs, both].flatMap((reading) => [1, 2, 3].map((n) => ({ reading, n })));
  const relative: Context[] = [
    ...SIDES.flatMap((from) => [0, 1, 2].map((n) => ({ reading: outcome, n, from }))),
    ...[1, 2].map((n) => ({ reading: turn, n, from: 'theirs' as const })),
    { reading: outcomeAndTurn, n: 1, from: 'theirs' },
  ];
  return [
    ...[1, 0.99, 0.97, 0.9, 0.8, 0.5, 0].map((decay) =>
      nGram(side, { reading: ours, n: 0 }, decay),
    ),
    ...[...plain, ...relative].flatMap((context) =>
      [1, 0.9].map((decay) => nGram(side, context, decay)),
    ),
    ...[ours, theirs, both].map((reading) => historyMatch(side, reading)),
    (_, before) => only(before[side], 1),
  ];
}

/** The last `n` rounds. With `from`, the next move is counted as a step from that side's last. */
interface Context {
  readonly reading: Reading;
  readonly n: number;
  readonly from?: Side;
}

/** An n-gram model: counts what followed the same context before. Each time, older counts are multiplied by `decay`. */
function nGram(side: Side, { reading, n, from }: Context, decay: number): Predictor {
  const counts = new Float64Array(3 << (4 * n));
  const next = [0, 0, 0];
  let context = 0;
  return (round, before) => {
    for (let move = 0; move < 3; move++) counts[3 * context + move] *= decay;
    counts[3 * context + minus(round[side], from ? before[from] : 0)]++;
    context = ((context << 4) | reading(round, before)) & ((1 << (4 * n)) - 1);
    for (let move = 0; move < 3; move++)
      next[move] = counts[3 * context + minus(move, from ? round[from] : 0)];
    return next;
  };
}

const REMEMBERED = 1024;

/** History matching: what followed the longest earlier stretch that matches the latest rounds. */
function historyMatch(side: Side, reading: Reading): Predictor {
  const [symbols, moves] = [new Int8Array(REMEMBERED).fill(-1), new Int8Array(REMEMBERED)];
  const matched = new Int32Array(REMEMBERED);
  let now = 0;
  return (round, before) => {
    const symbol = reading(round, before);
    let best = 0;
    for (let ago = 1; ago <= now && ago < REMEMBERED; ago++) {
      matched[ago] = (matched[ago] + 1) * +(symbols[(now - ago) % REMEMBERED] === symbol);
      if (matched[ago] > matched[best]) best = ago;
    }
    symbols[now % REMEMBERED] = symbol;
    moves[now++ % REMEMBERED] = round[side];
    return only(moves[(now - best) % REMEMBERED], best && 1 + 0.3 * matched[best]);
  };
}

const only = (move: number, count: number): number[] =>
  [0, 1, 2].map((m) => (m === move ? count : 0));
