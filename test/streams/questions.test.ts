import { setImmediate as pause } from 'node:timers/promises';
import { checkpoint, kind, loadGame, model, resume, run, saveGame, simulate } from 'pincer';
import { fork } from 'pincer/checkpoint';
import { given } from 'pincer/testing';
import { lastValueFrom, map, pipe } from 'rxjs';
import { expect, test } from 'vitest';
import { mockModel } from './mock-model.js';

const sage = kind('sage', { log: [] });
const court = (decider, options, sages = 1, before = []) =>
  model('court', {
    step: 0.1,
    setup: (world) => world.populate(sage, sages),
    stages: [
      ...before,
      sage.does(({ ask, act }) =>
        pipe(
          ask(decider, options),
          act((self, answer) => self.log.push([self.world.tick, answer])),
        ),
      ),
    ],
  });
const logOf = (running) => running.snapshot.all(sage)[0].log;

/** A decider whose questions the test answers by hand. */
function byHand() {
  const asked = [];
  const decider = (self, input, { signal }) =>
    new Promise((resolve, reject) => asked.push({ id: self.id, input, signal, resolve, reject }));
  return { asked, decider };
}

async function frames(running, count) {
  for (let i = 0; i < count; i++) await pause(running.step());
}

test('an experiment waits for each tick, within the limit, and replays without asking', async () => {
  const { chat, seen } = await mockModel();
  const asking = court((self, tick, { signal }) => chat(tick, signal), { limit: 3 }, 8);
  const first = await run(asking, { seed: 1, ticks: 4 }).finishAsync();
  expect(first.snapshot.all(sage).map(({ log }) => log.map(([tick]) => tick))).toEqual(
    Array(8).fill([2, 3, 4]),
  );
  expect(seen).toMatchObject({ asked: 24, most: 3 });

  const commands = JSON.parse(JSON.stringify(first.commands));
  expect(run(asking, { seed: 1, ticks: 4, commands }).finish().snapshot.hash).toBe(
    first.snapshot.hash,
  );
  const again = await run(asking, { seed: 1, ticks: 4, commands }).finishAsync();
  expect(again.commands).toEqual(first.commands);
  expect(seen.asked).toBe(24);
});

test.each([0.2, 0.6])('a limit and a timeout of %s s starve nobody', async (timeout) => {
  const { asked, decider } = byHand();
  const running = run(court(decider, { limit: 2, timeout, fallback: () => undefined }, 10));
  let slow = [];
  for (let frame = 0; frame < 120; frame++) {
    await frames(running, 1);
    const ready = timeout < 0.5 ? asked.splice(0) : slow;
    slow = asked.splice(0);
    for (const { resolve } of ready) resolve('yes');
    await pause();
  }
  expect(Math.min(...running.snapshot.all(sage).map(({ log }) => log.length))).toBeGreaterThan(2);
});

test('a resumed experiment asks only what had no answer, and loses no tick', async () => {
  const asked = [];
  const asking = court(async (self, tick) => (asked.push(tick), -tick));
  const whole = await run(asking, { seed: 1, ticks: 6 }).finishAsync();
  const saved = checkpoint(await run(asking, { seed: 1, ticks: 3 }).finishAsync());
  asked.length = 0;
  const resumed = resume(asking, saved, { ticks: 6 });
  for await (const snapshot of resumed) expect(snapshot.tick).toBeGreaterThan(2);
  expect(resumed.snapshot.hash).toBe(whole.snapshot.hash);
  expect(asked).toEqual([3, 4, 5]);
});

test('a game goes on meanwhile, falls back after the timeout, and replays in real time', async () => {
  const { asked, decider } = byHand();
  const asking = court(decider, {
    timeout: 0.3,
    fallback: (self, input, error) => `${error} of ${input}`,
  });
  const game = run(asking, { seed: 1 });
  await frames(game, 2);
  asked[0].resolve('soon');
  await pause();
  await frames(game, 4);
  expect(asked.map(({ input, signal }) => [input, signal.aborted])).toEqual([
    [1, false],
    [3, true],
    [6, false],
  ]);
  asked[1].resolve('too late');
  await frames(game, 1);
  expect(logOf(game)).toEqual([
    [3, 'soon'],
    [6, 'timeout of 3'],
  ]);
  game.stop();
  expect(asked[2].signal.aborted).toBe(true);

  const replay = run(asking, { seed: 1, commands: game.commands, ticks: 7 });
  await frames(replay, 7);
  expect(replay.snapshot.hash).toBe(game.snapshot.hash);
  expect(asked).toHaveLength(3);
});

test('a rejection, a throw and an answer that cannot be stored reach the chain', async () => {
  const { chat } = await mockModel();
  const faults = [() => chat('fail'), () => JSON.parse('{'), async () => new Date(0)];
  const running = await run(
    court((self, tick) => faults[tick - 1]()),
    { seed: 1, ticks: 4 },
  ).finishAsync();
  expect(logOf(running).map(([, { error }]) => error)).toEqual([
    'status 500',
    expect.stringMatching(/JSON/),
    expect.stringMatching(/Date cannot be stored/),
  ]);
});

test('the question of an agent that dies is given up, and frees its place', async () => {
  const { asked, decider } = byHand();
  const plague = (world) => world.tick === 2 && world.find(sage, 0).die();
  await frames(run(court(decider, { limit: 1 }, 2, [plague]), { seed: 1 }), 2);
  expect(asked.map(({ id, signal }) => [id, signal.aborted])).toEqual([
    [0, true],
    [1, false],
  ]);
});

test('a saved game keeps an answer that has come, and asks again for one that has not', async () => {
  const { asked, decider } = byHand();
  const asking = court(decider, {}, 2);
  const ai = loadGame(asking, null);
  await pause(ai.advance(0.1));
  await pause(asked[0].resolve('kept'));
  const loaded = loadGame(asking, saveGame(ai));
  await pause();
  expect(asked.map(({ id, input }) => [id, input])).toEqual([
    [0, 1],
    [1, 1],
    [1, 1],
  ]);
  expect(
    loaded
      .advance(0.1)
      .snapshot.all(sage)
      .map(({ log }) => log),
  ).toEqual([[[2, 'kept']], []]);
});

test('a fork that changes the world is not given the answers to the old one', async () => {
  const asking = court(async (self) => self.log.length);
  const saved = checkpoint(await run(asking, { seed: 1, ticks: 5 }).finishAsync());
  const edit = (world) => (world.find(sage, 0).log = []);
  const forked = await fork(asking, saved, { at: 3, edit, ticks: 5 }).finishAsync();
  expect(logOf(forked)).toEqual([
    [4, 2],
    [5, 1],
  ]);
});

test('what cannot wait for an answer says so', async () => {
  const asking = court(async () => 1);
  expect(() => run(asking, { ticks: 3 }).finish()).toThrow(/finishAsync/);
  expect(() => run(asking).step(2)).toThrow(/finishAsync/);
  await expect(lastValueFrom(simulate(asking))).rejects.toThrow(/finishAsync/);
  expect(() => sage.does(({ ask }) => ask(async () => 1, { timout: 1 }))).toThrow(/"timeout"/);
});

test.each([[pipe()], [map((x) => x)]])('answers are marbles', (between) => {
  const never = () => expect.unreachable();
  const chain = ({ ask }) =>
    pipe(between, ask(never, { timeout: 0.003, fallback: (self, input) => input.toUpperCase() }));
  given('ab-c-d----|').answered('--x-#').through(sage, chain).expect('--x-C---D-|');
  given('a|').answered('---x').through(sage, chain).expect('---(x|)');
  expect(() => given('a').answered('x').through(sage, chain).expect('')).toThrow(
    /frame 0 finds no open question/,
  );
});
