/** The hypotheses about an opponent. Each gives the chances of its next move. */
import { math } from 'pincer';
import { predictorsOf, type Predictor } from './predictors.js';
import { minus, type Move, type Round } from './game.js';

/** A number for each move. */
type PerMove = number[];
const even = (): PerMove => [1 / 3, 1 / 3, 1 / 3];

export interface Hypotheses {
  /** First "it plays at random", then "all predictors count", then "it follows this predictor" for each. */
  readonly forecasts: readonly PerMove[];
  /** Brings the forecasts up to date. */
  learn(round: Round): void;
}

export function hypotheses(): Hypotheses {
  const hints = [
    ...predictorsOf('theirs').map((predictor) => hint(predictor, shares)),
    ...predictorsOf('ours').map((predictor) => hint(predictor, bestReply)),
  ];
  const models = [
    weighing(hints.flatMap(({ favourite, detail }) => [favourite, detail])),
    ...hints.map(({ favourite }) => following(favourite)),
  ];
  let before: Round = { ours: 0, theirs: 0 };
  return {
    forecasts: [even(), ...models.map(({ forecast }) => forecast)],
    learn(round) {
      for (const model of models) model.correct(round.theirs);
      for (const hint of hints) hint.read(round, before);
      for (const model of models) model.predict();
      before = round;
    },
  };
}

/** A predictor's counts, read in two ways: its `favourite` move, and the `detail` that `describe` works out. */
function hint(predictor: Predictor, describe: (counts: readonly number[], into: PerMove) => void) {
  const [favourite, detail] = [even(), even()];
  const read = (round: Round, before: Round) => {
    const counts = predictor(round, before);
    highest(counts[0], counts[1], counts[2], favourite);
    describe(counts, detail);
  };
  return { favourite, detail, read };
}

function highest(a: number, b: number, c: number, into: PerMove): void {
  const top = Math.max(a, b, c);
  const share = 1 / (+(a === top) + +(b === top) + +(c === top));
  into[0] = a === top ? share : 0;
  into[1] = b === top ? share : 0;
  into[2] = c === top ? share : 0;
}

function shares(counts: readonly number[], into: PerMove): void {
  const total = counts[0] + counts[1] + counts[2] + 1.5;
  for (let move = 0; move < 3; move++) into[move] = (counts[move] + 0.5) / total;
}

/** The opponent's best reply, if it expects our move to follow these counts. */
function bestReply(counts: readonly number[], into: PerMove): void {
  highest(counts[2] - counts[1], counts[0] - counts[2], counts[1] - counts[0], into);
}

/** The opponent plays a hint's move, or a step or two on from it, as often as it lately has. */
function following(hint: PerMove) {
  const [steps, forecast] = [[0, 0, 0], even()];
  return {
    forecast,
    correct(move: Move) {
      for (let step = 0; step < 3; step++)
        steps[step] = 0.985 * steps[step] + hint[minus(move, step)];
    },
    predict() {
      const total = steps[0] + steps[1] + steps[2] + 3;
      for (let move = 0; move < 3; move++) forecast[move] = (1 + turned(steps, hint, move)) / total;
    },
  };
}

/** Every hint counts, by weights that logistic regression learns as the match goes on. */
function weighing(hints: readonly PerMove[]) {
  const weights = hints.map(() => [0, 0, 0]);
  const squares = hints.map(() => 1);
  const forecast = even();
  return {
    forecast,
    correct(move: Move) {
      const miss = forecast.map((chance, m) => +(m === move) - chance);
      hints.forEach((hint, h) => {
        const level = miss[0] * hint[0] + miss[1] * hint[1] + miss[2] * hint[2];
        const ahead = miss[1] * hint[0] + miss[2] * hint[1] + miss[0] * hint[2];
        const behind = -level - ahead;
        squares[h] = 0.99 * squares[h] + level * level + ahead * ahead + behind * behind + 0.001;
        const rate = 0.03 / Math.sqrt(squares[h]);
        weights[h][0] += rate * level;
        weights[h][1] += rate * ahead;
        weights[h][2] += rate * behind;
      });
    },
    predict() {
      const scores = [0, 0, 0];
      for (let h = 0; h < hints.length; h++)
        for (let move = 0; move < 3; move++) scores[move] += turned(weights[h], hints[h], move);
      const odds = scores.map((score) => math.exp(score - Math.max(...scores)));
      odds.forEach((odd, move) => (forecast[move] = odd / (odds[0] + odds[1] + odds[2])));
    },
  };
}

/** The support for `move`, if each number of steps on from the hint has the given weight. */
const turned = (weights: PerMove, hint: PerMove, move: Move): number =>
  weights[0] * hint[move] + weights[1] * hint[minus(move, 1)] + weights[2] * hint[minus(move, 2)];
