// What viewers cost a run, how fast the page draws, and what a squad costs a three.js game.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { run } from 'pincer';
import flocking from 'pincer/examples/flocking';
import wolfSheep from 'pincer/examples/wolf-sheep';
import { serve } from 'pincer/server';
import { lastValueFrom } from 'rxjs';
import { quantile, race, median, table } from '../harness.js';
import { buildGame, launch, servePage } from '../viewer/browser.js';

const PARTS = { cost, drawing, game };
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS))
  await PARTS[part]();

/** A run plays at full speed, alone and with a viewer in another process. */
async function cost() {
  const client = fork(new URL('../viewer/client.js', import.meta.url));
  const timed = (model, params, viewer) => async () => {
    const running = run(model, { seed: 1, params });
    const server = viewer && (await serve(running));
    if (server) {
      client.send({ url: server.url, stall: viewer === 'stalled' });
      await once(client, 'message');
    }
    const [start, used] = [performance.now(), process.cpuUsage()];
    await lastValueFrom(running.play({ speed: Infinity }).world$);
    const [ms, { user, system }] = [performance.now() - start, process.cpuUsage(used)];
    await server?.close();
    return { ms, cpu: user + system };
  };
  const rows = [];
  for (const [name, model, params] of [
    ['flocking, 200 birds', flocking, { steps: 1000 }],
    ['flocking, 10,000 birds', flocking, { birds: 10_000, steps: 60 }],
    ['wolf-sheep, large', wolfSheep, { size: 'large', steps: 150 }],
  ]) {
    const results = await race(
      {
        alone: timed(model, params),
        stalled: timed(model, params, 'stalled'),
        reading: timed(model, params, 'reading'),
      },
      { rounds: 13, warmUp: 1 },
    );
    const alone = results.alone.values;
    const ratio = ({ values }, clock) =>
      median(values.map((lap, round) => lap[clock] / alone[round][clock]));
    rows.push({
      run: name,
      'alone, ms': median(alone.map(({ ms }) => ms)),
      'stalled, × time': ratio(results.stalled, 'ms'),
      'stalled, × CPU': ratio(results.stalled, 'cpu'),
      'reading, × time': ratio(results.reading, 'ms'),
      'reading, × CPU': ratio(results.reading, 'cpu'),
    });
  }
  client.disconnect();
  table('What a viewer costs a run at full speed', rows);
}

/** Counts the different ticks that the whole page draws, with the model running in real time. */
async function drawing() {
  const browser = await launch();
  const debug = await browser.newBrowserCDPSession();
  const cpuSeconds = async () =>
    (await debug.send('SystemInfo.getProcessInfo')).processInfo.reduce(
      (sum, { cpuTime }) => sum + cpuTime,
      0,
    );
  const rows = [];
  for (const [model, agents] of [
    ['gliding', 1000],
    ['gliding', 10_000],
    ['flocking', 10_000],
    ['gliding', 100_000],
  ]) {
    const server = fork(new URL('../viewer/server.js', import.meta.url), [model, agents]);
    const [url] = await once(server, 'message');
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.goto(url);
    await page.waitForSelector('canvas[data-tick]');
    await ticksDrawn(page, 1.5);
    const cpu = await cpuSeconds();
    const { made, drawn, seconds } = await ticksDrawn(page, 3);
    rows.push({
      model,
      agents,
      'ticks made a second': made / seconds,
      'new frames drawn a second': drawn / seconds,
      "Chromium's CPU ms a frame": (1000 * ((await cpuSeconds()) - cpu)) / drawn,
    });
    await page.close();
    server.disconnect();
  }
  await browser.close();
  table('The viewer in headless Chromium, 1280×720, at up to 60 ticks a second', rows);
}

function ticksDrawn(page, wanted) {
  return page.evaluate(async (wanted) => {
    const [{ dataset }, ticks, start] = [
      document.querySelector('canvas[data-tick]'),
      new Set(),
      performance.now(),
    ];
    while (performance.now() - start < 1000 * wanted) {
      await new Promise(requestAnimationFrame);
      ticks.add(Number(dataset.tick));
    }
    const made = Math.max(...ticks) - Math.min(...ticks);
    return { made, drawn: ticks.size - 1, seconds: (performance.now() - start) / 1000 };
  }, wanted);
}

/** Times the game's own step, which holds all of Pincer's work, from its very first frame. */
async function game() {
  const files = await buildGame();
  const [site, browser] = [await servePage(files), await launch()];
  const page = await browser.newPage({ viewport: { width: 640, height: 360 } });
  await page.addInitScript(() => {
    window.times = { 'squad and physics': [], 'three.js draw calls': [] };
    const time = (object, method, times) => {
      const original = object[method].bind(object);
      object[method] = (...args) => {
        const start = performance.now();
        original(...args);
        times.push(performance.now() - start);
      };
    };
    Object.defineProperty(window, 'game', {
      set({ arena, renderer }) {
        time(arena, 'advance', window.times['squad and physics']);
        time(renderer, 'render', window.times['three.js draw calls']);
      },
    });
  });
  await page.goto(site.url);
  for (let turn = 0; turn < 16; turn++)
    await page.keyboard.press(`Arrow${['Right', 'Up', 'Left', 'Down'][turn % 4]}`, { delay: 600 });
  table(
    'Milliseconds a frame in ten seconds of play',
    Object.entries(await page.evaluate(() => window.times)).map(([part, times]) => ({
      part,
      frames: times.length,
      median: median(times),
      '99th percentile': quantile(times, 0.99),
      worst: Math.max(...times),
      'worst after the first 30': Math.max(...times.slice(30)),
    })),
  );
  await browser.close();
  site.close();
}
