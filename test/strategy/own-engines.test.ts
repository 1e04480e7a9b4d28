// A matcher and a selection engine that are written on the public API alone.
import { fold, kind, model, run } from 'pincer';
import {
  follow,
  inferStrategy,
  loadBeliefs,
  report,
  rollouts,
  saveBeliefs,
  select,
  team,
} from 'pincer/strategy';
import { of } from 'rxjs';
import { expect, test } from 'vitest';

/** Believes in each strategy by how often the state of that name was seen. */
class Counter {
  name = 'counter';
  initial = { tick: 0, counts: { rock: 1, paper: 1 } };
  constructor(readonly library = { names: ['rock', 'paper'] }) {}

  step({ counts }, { tick, sightings }) {
    const next = { ...counts };
    for (const { state } of sightings) next[state]++;
    return { tick, counts: next };
  }

  belief({ tick, counts: { rock, paper } }) {
    const belief = { rock: rock / (rock + paper), paper: paper / (rock + paper) };
    const best = this.library.names[+(paper > rock)];
    return { tick, belief, best, confidence: belief[best], since: 0, policies: {}, novelty: {} };
  }

  evidence = () => [];
}

/** Answers rock once it has been likeliest for three ticks. */
const patient = () =>
  fold('patient', { ticks: 0 }, ({ ticks }, { strategy, rivals }) => {
    const sure = rivals.red.belief.rock > 0.6 ? ticks + 1 : 0;
    const to = sure >= 3 ? 'paper' : strategy;
    return {
      ticks: sure,
      choice: to === strategy ? 'ignore' : 'counter',
      from: strategy,
      to,
      reason: 'it waited',
    };
  });

const player = kind('player', {});
const strategies = { rock: ['fist'], paper: ['palm'] };

function game(engines) {
  const blue = team('blue', { members: player, strategies, ...engines });
  const watching = player.does(({ decide }) => decide(follow(blue, { fist: see, palm: see })));
  const setup = (world) => world.spawn(player);
  return {
    blue,
    game: model('game', {}, () => ({ setup, stages: [blue, watching], metrics: { won: () => 1 } })),
  };
}
const see = (self) => report(self, { agent: 'foe', state: 'rock' });

test('they run in a team, and go on from a snapshot', () => {
  const { blue, game: played } = game({
    inference: { red: inferStrategy(new Counter()) },
    selection: patient(),
  });
  const whole = run(played, { ticks: 6 }).finish();
  expect(blue.get(whole.snapshot).last).toMatchObject({
    tick: 4,
    to: 'paper',
    reason: 'it waited',
  });
  const early = run(played, { ticks: 3 }).finish().snapshot;
  expect(run(played, { from: early, ticks: 6 }).finish().snapshot.hash).toBe(whole.snapshot.hash);
});

test('the matcher’s beliefs are saved, for its own library alone', () => {
  const counter = new Counter();
  const state = counter.step(counter.initial, { tick: 1, sightings: [{ state: 'paper' }] });
  const text = saveBeliefs(counter, state);
  expect(loadBeliefs(new Counter(), text)).toEqual({ tick: 1, counts: { rock: 1, paper: 2 } });
  expect(() => loadBeliefs(new Counter({ names: ['a', 'b'] }), text)).toThrow(/their own library/);
});

test('an engine that is not called is refused, whoever wrote it', () => {
  expect(() => game({ selection: patient })).toThrow(/given patient itself. Call it/);
  expect(() => of(1).pipe(inferStrategy)).toThrow(/given inferStrategy itself. Call it/);
});

test('a rollout may not make rollouts, and the refusal leaves later ones alone', () => {
  const estimateIn = (inner) =>
    rollouts(inner, { params: () => ({}), metric: 'won', runs: 1, ticks: 3 });
  const plain = estimateIn(game({}).game);
  const nested = estimateIn(game({ selection: select({ payoffs: plain }) }).game);
  expect(() => nested('rock', 'rock', { time: 0 })).toThrow(/cannot make rollouts of its own/);
  expect(plain('rock', 'rock', { time: 0 })).toBe(1);
});

test('a team takes two reports of one agent from different ticks, and remembers the newer', () => {
  const blue = team('blue', {
    members: player,
    strategies,
    inference: { red: inferStrategy(new Counter()) },
  });
  const reporting = player.does(({ act }) =>
    act((self) => {
      const { tick } = self.world;
      report(self, { agent: 'foe', state: 'paper', tick: tick - 1 });
      report(self, { agent: 'foe', state: 'rock', tick });
    }),
  );
  const relay = model('relay', {}, () => ({
    setup: (world) => world.spawn(player),
    stages: [blue, reporting],
  }));
  expect(blue.get(run(relay, { ticks: 2 }).finish().snapshot).rivals.red).toMatchObject({
    belief: { rock: 0.5, paper: 0.5 },
    seen: { foe: { state: 'rock', tick: 1 } },
  });
});
