import { kind, model, run, state } from 'pincer';
import { checkpoint, fork } from 'pincer/checkpoint';
import pursuit from 'pincer/examples/pursuit';
import { decode, encode } from 'pincer/live';
import { pipe, scan } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { History } from '../../src/live/hub/history/history.js';
import { drift, eventually, served, watch } from './support.js';

const counter = kind('counter', { total: 0 });
const counting = (name, behaviourOf) =>
  model(name, { by: 1, end: 30_000 }, ({ by, end }) => ({
    setup: (world) => world.spawn(counter),
    stages: [counter.does(behaviourOf(by))],
    until: ({ tick }) => tick === end,
    metrics: { total: (world) => world.sum(counter, 'total') },
  }));
const plain = counting(
  'plain',
  (by) =>
    ({ act }) =>
      act((self) => (self.total += by)),
);
const inRxjs = counting(
  'in-rxjs',
  (by) =>
    ({ act }) =>
      pipe(
        scan((sum) => sum + by, 0),
        act((self, sum) => (self.total = sum)),
      ),
);
const inClosure = counting('in-closure', (by) => {
  let sum = 0;
  return ({ act }) => act((self) => (self.total = sum += by));
});

async function opened(subject, options = {}) {
  const viewer = watch((await served(subject, { seed: 1, paused: true, ...options })).url);
  await viewer.until(({ frame }) => frame);
  const at = async (tick, request = { type: 'seek', tick }) => {
    viewer.request(request);
    return viewer.until((latest) => latest.frame.tick === tick && latest);
  };
  const finish = () => {
    viewer.request({ type: 'speed', speed: 'max' });
    viewer.request({ type: 'play' });
    return viewer.until(({ status }) => status.done && !status.playing);
  };
  return { ...viewer, at, finish };
}

describe('the table of metrics', () => {
  async function tableOf(viewer) {
    viewer.request({ type: 'table' });
    await viewer.until(
      ({ table }) => table && (table.error ?? table.from + table.more.length === table.total),
    );
    return viewer.updates.flatMap(({ table }) => table?.more ?? []);
  }

  test.each([plain, inRxjs, inClosure])(
    'of $name has every tick after full speed',
    async (subject) => {
      const viewer = await opened(subject, { params: { end: 12_000 } });
      await viewer.finish();
      const rows = (await tableOf(viewer)).map(({ tick, metrics }) => `${tick} ${metrics.total}`);
      expect(rows).toEqual(Array.from({ length: 12_001 }, (_, tick) => `${tick} ${tick}`));
    },
  );

  test('of a run that cannot be made again is what was shown, or else is refused', async () => {
    const lucky = counting(
      'lucky',
      () =>
        ({ act }) =>
          act((self) => (self.total = Math.random())),
    );
    const short = await opened(lucky);
    const { reading } = await short.at(5, { type: 'step', ticks: 5 });
    expect((await tableOf(short))[5]).toEqual(reading);

    const long = await opened(lucky, { params: { end: 3000 } });
    await long.finish();
    expect((await tableOf(long)).length).toBeLessThan(3001);
    expect(long.latest.table.error).toMatch('cannot be made again exactly');
  });
});

test('a bookmark does not open a game that had other commands by its tick', async () => {
  const viewer = await opened(drift);
  viewer.send('blow', 2);
  await viewer.at(9, { type: 'step', ticks: 9 });
  const bookmark = { seed: '1', params: {}, tick: 5, playing: false };
  const { hash } = await viewer.at(5, { type: 'open', bookmark });
  expect(hash).toBe(run(drift, { seed: 1 }).step(5).hash);
});

describe('any tick', () => {
  test.each([plain, inRxjs, inClosure])('of $name is reached after full speed', async (subject) => {
    const viewer = await opened(subject);
    await viewer.finish();
    expect(viewer.latest.status.ticks).toEqual([0, 30_000]);
    for (const tick of [17_777, 17_776, 3, 29_999, 0, 9001, 9500]) {
      const { hash, reading } = await viewer.at(tick);
      expect(reading.metrics.total).toBe(tick);
      expect(hash).toBe(run(subject, { seed: 1 }).step(tick).hash);
    }
    expect((await viewer.at(9501, { type: 'step' })).reading.metrics.total).toBe(9501);
    expect(viewer.notices).toEqual([]);
  });

  test('of a run with RxJS operators is shown without making any tick again', async () => {
    let turns = 0;
    const lucky = counting(
      'lucky',
      () =>
        ({ act }) =>
          pipe(
            scan((sum) => (turns++, sum + Math.random()), 0),
            act((self, sum) => (self.total = sum)),
          ),
    );
    const running = run(lucky, { params: { end: 5000 } });
    const totals = [];
    running.metrics$.subscribe(({ total }) => totals.push(total));
    const viewer = watch((await served(running)).url);
    running.finish();
    for (const tick of [4321, 1025, 4320]) {
      viewer.request({ type: 'seek', tick });
      await viewer.until(({ frame }) => frame.tick === tick);
      expect(viewer.latest.reading.metrics.total).toBe(totals[tick]);
    }
    expect(turns).toBe(5000);
  });

  test.each([inRxjs, inClosure])(
    'of $name shows at once, and its reasons follow',
    async (subject) => {
      const viewer = await opened(subject, { params: { end: 120_000 } });
      await viewer.finish();
      await viewer.at(110_000);
      viewer.request({ type: 'inspect', id: 0 });
      const explained = (tick) =>
        viewer.until(({ inspection }) => inspection?.decision?.tick === tick && inspection);
      const { decision, marbles, pending } = await explained(110_000);
      expect(decision.changes).toEqual([{ field: 'total', from: 109_999, to: 110_000 }]);
      expect([marbles.length, pending]).toEqual([16, undefined]);
      const early = viewer.updates.find(({ inspection }) => inspection).inspection;
      expect(early).toMatchObject({ pending: true, fields: { total: 110_000 } });
      viewer.request({ type: 'step' });
      expect((await explained(110_001)).marbles).toHaveLength(16);
    },
  );

  test("of a later run needs no replay, once a closure's state has shown", async () => {
    let turns = 0;
    const counted = counting('counted', () => {
      let sum = 0;
      return ({ act }) => act((self) => (turns++, (self.total = ++sum)));
    });
    const viewer = await opened(counted);
    await viewer.finish();
    await viewer.at(20_001);
    await viewer.at(0, { type: 'restart', params: { end: 9000 }, paused: true });
    turns = 0;
    await viewer.finish();
    expect((await viewer.at(7777)).reading.metrics.total).toBe(7777);
    expect(turns).toBe(9000);
  });

  test('is made again with the commands that it had', async () => {
    const viewer = await opened(drift, { params: { steps: 20_000 } });
    await viewer.at(900, { type: 'step', ticks: 900 });
    viewer.send('blow', 2);
    await viewer.finish();
    const commands = [{ tick: 901, name: 'blow', payload: 2 }];
    const { hash } = run(drift, { seed: 1, commands }).step(12_345);
    expect((await viewer.at(12_345)).hash).toBe(hash);
  });

  test('is never made up for a model that does not repeat', async () => {
    const lucky = counting(
      'lucky',
      () =>
        ({ act }) =>
          act((self) => (self.total += Math.random())),
    );
    const running = run(lucky);
    const totals = [];
    running.metrics$.subscribe(({ total }) => totals.push(total));
    const viewer = watch((await served(running)).url);
    running.finish();
    viewer.request({ type: 'seek', tick: 20_001 });
    expect(await eventually(() => viewer.notices[0])).toMatch('Math.random()');
    const { reading } = await viewer.until((latest) => latest.frame.tick < 30_000 && latest);
    expect(reading.metrics.total).toBe(totals[reading.tick]);
  });

  test("keeps every switch, and tells a past tick's other events", async () => {
    const talker = counting(
      'talker',
      () =>
        ({ act }) =>
          act(({ world }) => {
            world.emit('noise', world.tick);
            if (world.tick % 100 === 0) world.emit('decision', { reason: `at ${world.tick}` });
          }),
    );
    const running = run(talker);
    const { url } = await served(running);
    running.finish();
    const viewer = watch(url);
    const { events } = await viewer.until((latest) => latest);
    expect(events.filter(({ type }) => type === 'decision')).toHaveLength(300);
    viewer.request({ type: 'seek', tick: 777 });
    expect(await viewer.until(({ tickEvents }) => tickEvents)).toMatchObject([{ data: 777 }]);
  });
});

test('what is kept of a run stays bounded, and spans all of it', () => {
  const history = new History(({ tick }) => ({ tick }), true);
  const running = run(plain, { params: { end: 200_000 } });
  running.world$.subscribe((snapshot) => history.observe(snapshot));
  running.finish();
  const ticks = [0];
  while (ticks.at(-1) < 200_000) ticks.push(history.from(ticks.at(-1) + 1).tick);
  expect(ticks.length).toBeLessThanOrEqual(3600 + 2048);
  expect(Math.max(...ticks.map((tick, i) => tick - (ticks[i - 1] ?? 0)))).toBeLessThanOrEqual(128);
});

describe('a fork', () => {
  test('in code also orders a team to the strategy that its parameters name', () => {
    const direct = run(pursuit, { seed: 1, params: { strategy: 'direct' } });
    direct.step(20);
    const forked = fork(pursuit, checkpoint(direct), { params: { strategy: 'aim-and-miss' } });
    expect([direct, forked].map((each) => each.finish().metrics.caught)).toEqual([0, 1]);
  });

  test('shares the past, keeps step with the run, and goes on after its end', async () => {
    const viewer = await opened(plain, { params: { end: 50 } });
    await viewer.at(40, { type: 'step', ticks: 40 });
    await viewer.at(10);
    viewer.request({ type: 'fork', params: { by: '3', end: '70' } });
    const { fork } = await viewer.at(15, { type: 'step', ticks: 5 });
    expect(fork.reading).toMatchObject({ tick: 15, metrics: { total: 10 + 5 * 3 } });
    await viewer.finish();
    const { reading, status, fork: last } = viewer.latest;
    expect([reading.metrics.total, last.reading.metrics.total]).toEqual([50, 10 + 60 * 3]);
    expect(status).toMatchObject({ tick: 70, ticks: [0, 70] });
    expect((await viewer.at(4)).fork.reading.metrics.total).toBe(4);
    viewer.request({ type: 'unfork' });
    await viewer.until((latest) => latest.fork === null);
  });

  test.each([
    ['direct', { strategy: 'aim-and-miss' }, 'aim-and-miss', 1],
    ['direct', { 'team.pursuers': 'aim-and-miss' }, 'aim-and-miss', 1],
    ['adaptive', { strategy: 'direct' }, 'direct', 0],
  ])('of %s pursuit with %j plays that strategy', async (strategy, params, played, caught) => {
    const viewer = await opened(pursuit, { params: { strategy } });
    await viewer.at(20, { type: 'step', ticks: 20 });
    viewer.request({ type: 'fork', params });
    await viewer.finish();
    const { reading } = viewer.latest;
    const { fork } = viewer.updates.findLast((update) => update.fork?.reading);
    expect(fork.reading.teams.pursuers.strategy).toBe(played);
    expect([reading.metrics.caught, fork.reading.metrics.caught]).toEqual([1 - caught, caught]);
  });

  test.each([
    [inRxjs, { by: 2 }, 'holds state in RxJS operators'],
    [drift, { walkers: 9 }, 'shapes only the set-up'],
  ])(
    'that would mislead is refused, and one at the start is not (%#)',
    async (subject, params, why) => {
      const viewer = await opened(subject);
      await viewer.at(20, { type: 'step', ticks: 20 });
      viewer.request({ type: 'fork', params });
      expect(await eventually(() => viewer.notices[0])).toMatch(why);
      viewer.request({ type: 'fork', params, tick: 0 });
      const { hash } = await viewer.until(({ fork }) => fork);
      expect(hash).toBe(run(subject, { seed: 1, params }).step(20).hash);
    },
  );
});

test('a game is known by its content, and its number means no other game later', async () => {
  const play = async (seed) => {
    const viewer = await opened(drift, { seed, params: { steps: 5 } });
    await viewer.finish();
    return { viewer, game: await viewer.until(({ game }) => game) };
  };
  const [{ game }, { viewer }] = [await play('a'), await play('b')];
  viewer.request({ type: 'replay', game: game.number });
  expect(await eventually(() => viewer.notices[0])).toMatch('is not kept');
  viewer.request({ type: 'replay', game });
  const { scene, hash } = await viewer.until((latest) => latest.status.exact && latest);
  expect([scene.seed, hash]).toEqual(['a', game.hash]);
});

test("a user's keys that look like the protocol's arrive as they were", async () => {
  const odd = { $number: '7', inner: [{ $column: [0, 1] }, { $entries: [], far: Infinity }] };
  expect(decode(encode(odd).buffer)).toEqual(odd);
  const notes = state('notes', {});
  const noting = model('noting', { setup: () => notes.set(odd), stages: [] });
  const viewer = await opened(noting, { include: ['notes'] });
  expect(viewer.latest.frame.state.notes).toEqual(odd);
});
