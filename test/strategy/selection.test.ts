import fc from 'fast-check';
import { kind, model, oneOf, state } from 'pincer';
import { loadPayoffs, rollouts, savePayoffs, select } from 'pincer/strategy';
import { given } from 'pincer/testing';
import { map, pipe, Subject } from 'rxjs';
import { expect, test } from 'vitest';

const captain = kind('captain', {});
const HANDS = ['rock', 'paper', 'scissors'];
const payoffs = {
  rock: { rock: 0, paper: -1, scissors: 1 },
  paper: { rock: 1, paper: 0, scissors: -1 },
  scissors: { rock: -1, paper: 1, scissors: 0 },
};
const facing = (belief, more) => ({
  time: 0,
  strategy: 'rock',
  rivals: { red: { belief } },
  ...more,
});

/** `select` as a function from each situation to its decision. */
function chooser(options) {
  const situations = new Subject();
  let [decision, failure] = [];
  situations
    .pipe(select(options))
    .subscribe({ next: (value) => (decision = value), error: (error) => (failure = error) });
  return (situation) => {
    situations.next(situation);
    if (failure) throw failure;
    return decision;
  };
}

/** Plays for `seconds`, carrying out each decision. `rates` gives what each side scores a second. */
function play(options, seconds, { theirs, rates, ...known }) {
  const choose = chooser(options);
  const decisions = [];
  let [strategy, score, red] = [known.strategies[0], 0, 0];
  for (let time = 0; time < seconds; time++) {
    const rivals = { red: { belief: { [theirs(time)]: 1 }, policies: known.seen } };
    const [ours, others = NaN] = rates(strategy, theirs(time));
    [score, red] = [score + ours, red + others];
    const decision = choose({ ...known, time, strategy, rivals, score, scoreboard: { red } });
    decisions.push(decision);
    if (decision.choice !== 'adapt') strategy = decision.to;
  }
  return decisions;
}

test('it ignores, counters, adopts and adapts', () => {
  const situations = {
    s: facing({ scissors: 1 }),
    r: facing({ rock: 1 }),
    m: facing({ paper: 0.51, rock: 0.49 }),
    e: facing({ scissors: 1 }, { advice: { from: 'a', to: 'b', reason: 'b is better' } }),
  };
  given('srme', situations)
    .through(captain, () =>
      pipe(
        select({ payoffs }),
        map(({ choice, to }) => `${choice} ${to}`),
      ),
    )
    .expect('icpa', { i: 'ignore rock', c: 'counter paper', p: 'adopt paper', a: 'adapt b' });
});

test('it takes the best reply exactly when that gains more than the cost', () => {
  const unit = fc.double({ min: 0.01, max: 1, noNaN: true });
  const three = fc.tuple(unit, unit, unit);
  const byHand = (values) => Object.fromEntries(HANDS.map((hand, i) => [hand, values[i]]));
  fc.assert(
    fc.property(fc.tuple(three, three, three), three, unit, (rows, odds, cost) => {
      const belief = odds.map((odd) => odd / (odds[0] + odds[1] + odds[2]));
      const values = rows.map((row) => row.reduce((sum, cell, i) => sum + cell * belief[i], 0));
      const options = { payoffs: byHand(rows.map(byHand)), switchCost: cost / 3 };
      const { to, expected } = chooser(options)(facing(byHand(belief)));
      const best = Math.max(...values);
      expect(values[HANDS.indexOf(to)]).toBeCloseTo(
        best - values[0] > cost / 3 ? best : values[0],
        9,
      );
      HANDS.forEach((hand, i) => expect(expected[hand]).toBeCloseTo(values[i], 9));
    }),
    { seed: 4 },
  );
});

test('a wavering belief makes it dither only if switching is free', () => {
  const switches = (switchCost) => {
    const choose = chooser({ payoffs: { a: { x: 1, y: 0 }, b: { x: 0, y: 1 } }, switchCost });
    let [strategy, count] = ['a', 0];
    for (let time = 0; time < 20; time++) {
      const x = time % 2 ? 0.51 : 0.49;
      const { to } = choose(facing({ x, y: 1 - x }, { time, strategy }));
      [strategy, count] = [to, count + +(to !== strategy)];
    }
    return count;
  };
  expect([switches(0), switches(undefined)]).toEqual([20, 0]);
});

test('unknown counts as the mean of a row, and several rivals count equally', () => {
  const table = { rock: { x: 4, y: 0 }, paper: { x: 0, y: 2, unknown: 7 } };
  expect(chooser({ payoffs: table })(facing({ unknown: 1 })).expected).toEqual({
    rock: 2,
    paper: 7,
  });
  const rivals = { red: { belief: { x: 1 } }, green: { belief: { y: 1 } } };
  expect(chooser({ payoffs: table })(facing({}, { rivals })).expected).toEqual({
    rock: 2,
    paper: 1,
  });
});

test('it decides no more often than it is asked to', () => {
  const choose = chooser({ payoffs, every: 3 });
  const choices = [0, 1, 2, 3].map((time) => choose(facing({ rock: 1 }, { time })).choice);
  expect(choices).toEqual(['counter', 'ignore', 'ignore', 'counter']);
});

test('payoffs are learned from play, and can be saved and given to another team', () => {
  const decisions = play({ halfLife: 1e5 }, 300, {
    strategies: HANDS,
    theirs: (time) => HANDS[Math.floor(time / 50) % 3],
    rates: (ours, theirs) => [payoffs[ours][theirs]],
  });
  expect([151, 201, 251].map((time) => decisions[time].to)).toEqual(['paper', 'scissors', 'rock']);
  const learned = loadPayoffs(savePayoffs(decisions.at(-1).learned));
  for (const ours of HANDS)
    for (const theirs of HANDS)
      expect(learned[ours][theirs].mean).toBeCloseTo(payoffs[ours][theirs]);
  expect(chooser({ payoffs: learned })(facing({ paper: 1 })).to).toBe('scissors');
});

test('play outweighs a wrong table, if it may learn', () => {
  const game = {
    strategies: ['a', 'b'],
    theirs: () => 'x',
    rates: (ours) => [ours === 'a' ? 0 : 1],
  };
  const wrong = { a: { x: 2 }, b: { x: 1 } };
  expect(play({ payoffs: wrong }, 40, game).at(-1).to).toBe('a');
  expect(play({ payoffs: wrong, learn: true }, 40, game).at(-1).to).toBe('b');
});

test.each([
  [3, 'adopt'],
  [0.5, 'ignore'],
])('seeing a rival score %d to its 1, it chooses to %s', (rate, choice) => {
  const decisions = play({ explore: false }, 2, {
    strategies: ['graze', 'roam'],
    theirs: () => 'roam',
    rates: () => [1, rate],
  });
  expect(decisions[1].choice).toBe(choice);
});

test('it takes over one policy from a better rival whose strategy it lacks', () => {
  const changes = (rate) =>
    play({ explore: false }, 15, {
      strategies: ['ours'],
      policies: ['dig', 'dig', 'nap'],
      repertoire: ['dig', 'nap', 'scout'],
      seen: { 1: { dig: 1 }, 2: { dig: 1 }, 3: { scout: 0.9, nap: 0.1 } },
      theirs: () => 'unknown',
      rates: () => [1, rate],
    }).filter(({ choice }) => choice !== 'ignore');
  expect(changes(2)).toMatchObject([
    { choice: 'adapt', from: 'nap', to: 'scout', reason: /red scores 2/ },
  ]);
  expect(changes(1)).toEqual([]);
});

test('rollouts play each reply against what is believed, in the imagined world', () => {
  const bonus = state('bonus', 0);
  const played = [];
  const duel = model(
    'duel',
    { ours: oneOf(...HANDS), theirs: oneOf(...HANDS) },
    ({ ours, theirs }) => ({
      setup: () => played.push(theirs),
      stages: [],
      metrics: { won: (world) => payoffs[ours][theirs] + world.get(bonus) },
    }),
  );
  const estimate = rollouts(duel, {
    params: (ours, theirs) => ({ ours, theirs }),
    imagine: (world, { time }) => bonus.set(time),
    metric: 'won',
    runs: 2,
    ticks: 1,
  });
  const { to, expected } = chooser({ payoffs: estimate })(
    facing({ paper: 1, rock: 0 }, { time: 10, strategies: HANDS }),
  );
  expect([to, expected]).toEqual(['scissors', { rock: 9, paper: 10, scissors: 11 }]);
  expect(played).toEqual(Array(6).fill('paper'));
});

test.each([
  [() => select({ payoffs: { a: { x: NaN } } }), /payoffs\.a\.x must be a finite number/],
  [() => select({ cost: 1 }), /no "cost"/],
  [
    () => chooser({ payoffs })(facing({ lizard: 1 })),
    /nothing against "lizard".*No rival plays these columns/,
  ],
  [
    () => chooser({ payoffs })(facing({ rock: 1 }, { strategies: ['rock', 'papr'] })),
    /row "paper".*"papr"/,
  ],
  [
    () => chooser({ payoffs: () => undefined })(facing({ x: 1 }, { strategies: ['rock'] })),
    /rock against x/,
  ],
])('a mistake is named: %#', (make, message) => expect(make).toThrow(message));
