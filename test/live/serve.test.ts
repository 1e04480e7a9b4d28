import { once } from 'node:events';
import { continuous, kind, model, run, vec2 } from 'pincer';
import { agentsOf, decode, expose } from 'pincer/live';
import { serve, serveGallery } from 'pincer/server';
import { pipe, scan } from 'rxjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { drift, eventually, served, walker, watch } from './support.js';

const placesOf = (agents) => agents.map(({ id, position }) => ({ id, position }));
const expectWhole = (frame, options) =>
  expect(placesOf(agentsOf(frame, walker))).toEqual(
    placesOf(run(drift, options).step(frame.tick).all(walker)),
  );

async function paused(options = {}) {
  const viewer = watch((await served(drift, { seed: 1, paused: true, ...options })).url);
  await viewer.until(({ frame }) => frame);
  return viewer;
}

describe('viewers', () => {
  test('one reads, one stalls, and a recorder loses nothing', async () => {
    const options = { seed: 1, params: { walkers: 2000, steps: 300 } };
    const running = run(drift, options);
    const { url } = await served(running);
    const recorded = [];
    running.world$.subscribe(({ tick }) => recorded.push(tick));
    const reader = watch(url);
    const stalled = new WebSocket(url);
    const received = [];
    stalled.binaryType = 'arraybuffer';
    stalled.on('message', (data) => received.push(decode(data)));
    await once(stalled, 'open');
    stalled.pause();

    running.play({ speed: 3 });
    await reader.until(({ status }) => status.done);
    expect(recorded).toEqual(Array.from({ length: 301 }, (_, tick) => tick));
    expect(reader.updates.length).toBeGreaterThan(2);
    expect(running.snapshot.hash).toBe(run(drift, options).finish().snapshot.hash);

    stalled.resume();
    await eventually(() => received.length === 2);
    stalled.send('{"type":"ack"}');
    await eventually(() => received.length > 2);
    expect(received.map(({ frame }) => frame?.tick).slice(2)).toEqual([300]);
    expectWhole(received[2].frame, options);
  });

  test('a late one starts from a whole frame, with the charts so far', async () => {
    const running = run(drift, { seed: 1 });
    const { url } = await served(running);
    running.step(20);
    const { frame, scene, samples } = await watch(url).until((latest) => latest);
    expectWhole(frame, { seed: 1 });
    expect([frame.tick, scene.model, scene.seed]).toEqual([20, 'drift', '1']);
    expect(samples.more.at(-1).metrics).toEqual(running.metrics);
    expect(samples.more[0].tick).toBe(0);
  });

  test('one that loses its server connects again, and starts from a whole frame', async () => {
    const running = run(drift, { seed: 1 });
    const first = await serve(running);
    const viewer = watch(first.url);
    const connected = [];
    viewer.connected$.subscribe((value) => connected.push(value));
    await viewer.until(({ frame }) => frame);
    await first.close();
    running.step(5);
    await served(running, { port: Number(new URL(first.url).port) });
    await viewer.until(({ frame }) => frame.tick === 5);
    expectWhole(viewer.latest.frame, { seed: 1 });
    expect(connected).toEqual([false, true, false, true]);
  });

  test('one that takes rough frames gets an exact one when the run pauses', async () => {
    const options = { seed: 1, params: { walkers: 1500 } };
    const viewer = watch(`${(await served(drift, options)).url}?rough`);
    const { frame } = await viewer.until((latest) => latest.frame.tick > 0 && { ...latest });
    expect(() => expectWhole(frame, options)).toThrow();
    viewer.request({ type: 'pause' });
    await viewer.until(({ status }) => !status.playing);
    expectWhole(viewer.latest.frame, options);
  });

  test('a bare stream can be watched, and not controlled', async () => {
    const running = run(drift);
    const viewer = watch((await served(running.world$)).url);
    running.step(3);
    await viewer.until(({ frame }) => frame.tick === 3);
    viewer.request({ type: 'play' });
    expect(await eventually(() => viewer.notices[0])).toMatch('can only be watched');
  });

  test("a caller's run is never restarted or ended", async () => {
    const running = run(drift);
    const server = await serve(running);
    const viewer = watch(server.url);
    viewer.request({ type: 'restart' });
    expect(await eventually(() => viewer.notices[0])).toMatch('Only a model can be restarted');
    await server.close();
    expect(running.step().tick).toBe(1);
  });

  test('a model runs behind a message port as it does behind a socket', async () => {
    const { port1, port2 } = new MessageChannel();
    const exposed = expose(drift, { seed: 1, params: { steps: 5 }, channel: port1 });
    onTestFinished(() => (exposed.close(), port1.close()));
    const { frame, game } = await watch(port2).until((latest) => latest.game && latest);
    expectWhole(frame, { seed: 1 });
    expect(game.hash).toBe(run(drift, { seed: 1 }).step(5).hash);
  });

  test('a gallery loads a model only when it is asked for', async () => {
    const loaded = [];
    const exhibit = (name) => () => (loaded.push(name), { model: drift });
    const gallery = await serveGallery({ a: exhibit('a'), b: exhibit('b') });
    onTestFinished(() => gallery.close());
    expect(await (await fetch(`${gallery.url}models`)).json()).toEqual(['a', 'b']);
    await watch(`${gallery.url}?model=b`).until(({ frame }) => frame.tick > 0);
    expect(loaded).toEqual(['b']);
    expect(await (await fetch(`${gallery.url}models?model=constructor`)).text()).toMatch(
      'There is no model',
    );
  });
});

describe('controls', () => {
  test('step, play, pause, speed, and restart with a seed and parameters', async () => {
    const viewer = await paused();
    viewer.request({ type: 'step', ticks: 3 });
    await viewer.until(({ frame }) => frame.tick === 3);
    viewer.request({ type: 'speed', speed: 'max' });
    viewer.request({ type: 'play' });
    await viewer.until(({ frame, status }) => frame.tick > 100 && status.speed === Infinity);
    viewer.request({ type: 'pause' });
    await viewer.until(({ status }) => !status.playing);
    viewer.request({ type: 'restart', seed: 'x', params: { walkers: '9' }, paused: true });
    await viewer.until(({ scene }) => scene.seed === 'x');
    expectWhole(viewer.latest.frame, { seed: 'x', params: { walkers: 9 } });
  });

  test('a restart with a bad parameter is refused, and the run stays', async () => {
    const viewer = await paused();
    viewer.request({ type: 'restart', params: { walkers: 0 } });
    expect(await eventually(() => viewer.notices[0])).toMatch(
      '"walkers" must be a number of 1 or more',
    );
    viewer.request({ type: 'step' });
    await viewer.until(({ frame, scene }) => frame.tick === 1 && scene.seed === '1');
  });

  test('scrubbing shows the past, steps through it, and plays on into the present', async () => {
    const viewer = await paused();
    viewer.request({ type: 'step', ticks: 10 });
    viewer.request({ type: 'seek', tick: 4 });
    await viewer.until(({ frame }) => frame.tick === 4);
    expectWhole(viewer.latest.frame, { seed: 1 });
    viewer.request({ type: 'step' });
    await viewer.until(({ frame, status }) => frame.tick === 5 && status.ticks[1] === 10);
    viewer.request({ type: 'play' });
    await viewer.until(({ frame }) => frame.tick > 10);
  });

  test('a game with commands replays exactly, and a replay takes none', async () => {
    const viewer = await paused({ params: { steps: 8 } });
    viewer.request({ type: 'step', ticks: 2 });
    viewer.send('blow', 3);
    viewer.request({ type: 'play' });
    const game = await viewer.until((latest) => latest.game);
    expect(game.commands).toEqual([{ tick: 3, name: 'blow', payload: 3 }]);
    expect(game.hash).not.toBe(run(drift, { seed: 1 }).step(8).hash);
    viewer.request({ type: 'replay', game: game.number });
    viewer.send('blow', 5);
    expect(await viewer.until(({ status }) => status.exact !== undefined && status)).toMatchObject({
      exact: true,
    });
    expect(viewer.notices).toEqual(['A replay takes no commands. Restart to play.']);
  });

  test('a replay that comes out otherwise says so', async () => {
    const replay = { seed: '1', params: {}, commands: [], ticks: 2, hash: 'another' };
    const viewer = watch((await served(drift, { replay })).url);
    expect((await viewer.until(({ status }) => status.done && status)).exact).toBe(false);
  });

  test('a failure is told with its tick and agent', async () => {
    const viewer = await paused({ params: { failAt: 3 } });
    viewer.request({ type: 'step', ticks: 5 });
    expect(await viewer.until(({ status }) => status.error)).toEqual({
      message: 'Tick 3, walker 2: <b>tripped</b>',
      tick: 3,
      agent: { kind: 'walker', id: 2 },
    });
  });

  test('a metric that throws is told, and the run goes on', async () => {
    const metrics = { odd: ({ state }) => state.missing.value };
    const viewer = watch((await served(model('m', { step: 0.01, stages: [], metrics }))).url);
    const { error } = await viewer.until(({ frame, status }) => frame.tick > 2 && status);
    expect(error.message).toMatch('Tick 0, metric "odd"');
  });
});

describe('inspection', () => {
  test('that throws is told, and the run goes on', async () => {
    const raycast = () => {
      throw new Error('no rays here');
    };
    const space = continuous({ size: [9, 9], terrain: { raycast, route: () => undefined } });
    const running = run(
      model('dark', { space, setup: (world) => world.spawn(walker), stages: [] }),
    );
    const viewer = watch((await served(running)).url);
    viewer.request({ type: 'inspect', id: 0 });
    expect(await eventually(() => viewer.notices[0])).toMatch('no rays here');
    viewer.request({ type: 'inspect', id: null });
    viewer.request({ type: 'step' });
    await viewer.until(({ frame }) => frame?.tick === 1);
  });

  test('tells the turns of an agent that was chosen only afterwards', async () => {
    const reference = run(drift, { seed: 1 });
    const traces = [];
    reference.inspect(3).subscribe((trace) => traces.push(trace));
    reference.step(6);
    const viewer = await paused();
    viewer.request({ type: 'step', ticks: 6 });
    viewer.request({ type: 'inspect', id: 3 });
    const { trace, fields, marbles } = await viewer.until(({ inspection }) => inspection);
    const values = ({ steps }) => steps.map(({ operator, value }) => [operator, value]);
    expect([trace.tick, values(trace)]).toEqual([6, values(traces[5])]);
    expect(fields.position).toEqual(reference.snapshot.find(walker, 3).position);
    expect(marbles.map(({ tick }) => tick)).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test('tells the past turns of a chain whose state is hidden in RxJS', async () => {
    const counter = kind('counter', { position: vec2(), total: 0 });
    const count = counter.does(
      ({ act }) =>
        (ticks) =>
          ticks.pipe(
            scan((n) => n + 1, 0),
            act((self, n) => (self.total = n)),
          ),
    );
    const setup = (world) => world.spawn(counter, { position: { x: 0, y: 0 } });
    const running = run(model('counting', { setup, stages: [count] }));
    const viewer = watch((await served(running)).url);
    viewer.request({ type: 'step', ticks: 40 });
    viewer.request({ type: 'inspect', id: 0 });
    const { decision } = await viewer.until(({ inspection }) => inspection);
    expect(decision).toMatchObject({
      tick: 40,
      steps: ['scan', 'act'].map((operator) => ({ operator, value: 40 })),
      changes: [{ field: 'total', from: 39, to: 40 }],
    });
  });

  test('never makes up a turn that a rollout does not repeat', async () => {
    const counter = kind('counter', { total: 0 });
    let calls = 0;
    const count = counter.does(({ act }) => act((self) => (self.total = ++calls)));
    const setup = (world) => world.spawn(counter);
    const running = run(model('leaky', { setup, stages: [count] }));
    const viewer = watch((await served(running)).url);
    viewer.request({ type: 'step', ticks: 5 });
    viewer.request({ type: 'inspect', id: 0 });
    expect((await viewer.until(({ inspection }) => inspection)).trace).toBeUndefined();
  });

  test('finds a decision that was made long before the agent was chosen', async () => {
    const owl = kind('owl', { hoots: 0 });
    const isMidnight = (_, tick) => tick === 3;
    const hoot = owl.does(({ when, decide, act }) =>
      pipe(
        when(isMidnight),
        decide(() => 2),
        act((self, times) => (self.hoots += times)),
      ),
    );
    const night = model('night', { setup: (world) => world.spawn(owl), stages: [hoot] });
    const viewer = watch((await served(night, { paused: true })).url);
    viewer.request({ type: 'step', ticks: 100 });
    viewer.request({ type: 'inspect', id: 0 });
    const { decision, trace } = await viewer.until(({ inspection }) => inspection);
    expect(decision).toMatchObject({ tick: 3, changes: [{ field: 'hoots', from: 0, to: 2 }] });
    expect(trace).toMatchObject({ tick: 100, steps: [{ operator: 'when', failed: 'isMidnight' }] });
  });
});
