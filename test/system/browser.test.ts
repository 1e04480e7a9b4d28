import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { run } from 'pincer';
import flocking from 'pincer/examples/flocking';
import { expect, onTestFinished, test } from 'vitest';
import { buildGame, servePage } from '../../bench/viewer/browser.js';
import { served, watch } from '../live/support.js';
import { coloursIn, EXAMPLES, poll, useChromium } from './browser-support.js';

const open = useChromium();
const PAGE =
  '<link rel="icon" href="data:,"><canvas></canvas><script type="module" src="page.js"></script>';
const TICKS = 1000;

const bundle = (contents) =>
  buildSync({
    stdin: { contents, loader: 'ts', resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
  }).outputFiles[0].text;

async function pageOf(files) {
  const site = await servePage(files);
  onTestFinished(site.close);
  return site.url;
}

/** The block of docs/live.md that starts with this comment. */
const recipe = (name) =>
  readFileSync('docs/live.md', 'utf8')
    .split('```')
    .find((block) => block.includes(`// ${name}\n`))
    .replace(/.*/, '');

test.each(EXAMPLES)('%s has one hash in Node, in Chromium, and under inspection', async (name) => {
  const { default: example } = await import(`../../examples/${name}/model.ts`);
  const options = { seed: 'anywhere', ticks: TICKS };
  const { hash } = run(example, options).finish().snapshot;
  const requests = [{ type: 'inspect', id: 1 }, { type: 'speed', speed: 'max' }, { type: 'play' }];

  const viewer = watch((await served(run(example, options))).url);
  requests.forEach(viewer.request);
  expect((await viewer.until(({ game }) => game)).hash).toBe(hash);

  const page = await open(
    await pageOf({
      'index.html': PAGE,
      'worker.js': bundle(`
        import { run } from 'pincer';
        import example from 'pincer/examples/${name}';
        import { expose } from 'pincer/live';
        expose(run(example, ${JSON.stringify(options)}));`),
      'page.js': bundle(`
        import { connect } from 'pincer/live';
        const live = connect(new Worker('worker.js', { type: 'module' }));
        live.update$.subscribe(({ game }) => game && (window.hash = game.hash));
        ${JSON.stringify(requests)}.forEach(live.request);`),
    }),
  );
  expect(await (await page.waitForFunction(() => window.hash)).jsonValue()).toBe(hash);
});

test("the canvas recipe draws a server's run in the user's own page", async () => {
  const files = { 'index.html': PAGE };
  const url = await pageOf(files);
  const server = await served(flocking, { origins: [url] });
  files['page.js'] = bundle(recipe('page.ts').replace('http://localhost:8642', server.url));
  const page = await open(url);
  await poll(() => coloursIn(page.locator('canvas'))).toBeGreaterThan(1);
});

test('the worker recipe runs a model with no server', async () => {
  const connection = /connect\(new Worker.*\)/.exec(recipe('In page.ts:'))[0];
  const script = recipe('page.ts').replace("connect('http://localhost:8642')", connection);
  const files = {
    'index.html': PAGE,
    'page.js': bundle(script),
    'worker.js': bundle(recipe('worker.ts')),
  };
  const page = await open(await pageOf(files));
  await poll(() => coloursIn(page.locator('canvas'))).toBeGreaterThan(1);
});

test('the three.js game saves, reloads, and has the same hash 300 ticks later', async () => {
  const page = await open(await pageOf(await buildGame()), {
    viewport: { width: 480, height: 320 },
  });
  await page.keyboard.down('ArrowRight');
  await page.waitForFunction(() => window.game?.arena.ai.run.snapshot.tick > 15);
  // No frame may pass between the save and the scripted play, so the reloaded page draws none.
  await page.addInitScript(() => (window.requestAnimationFrame = () => 0));
  const playOn = (saving) =>
    page.evaluate((saving) => {
      const { arena, renderer } = window.game;
      renderer.setAnimationLoop(null);
      if (saving) dispatchEvent(new KeyboardEvent('keydown', { key: 's' }));
      const from = arena.ai.run.snapshot.tick;
      for (let frame = 0; arena.ai.run.snapshot.tick < from + 300; frame++)
        arena.advance({ x: Math.cos(frame / 50), y: Math.sin(frame / 70) }, 1 / 60);
      return { from, hash: arena.ai.run.snapshot.hash, catches: arena.catches };
    }, saving);

  const unbroken = await playOn(true);
  await page.reload();
  await page.waitForFunction(() => window.game);
  expect(await playOn(false)).toEqual(unbroken);
  expect(unbroken.from).toBeGreaterThan(15);
  expect(unbroken.catches).toBeGreaterThan(0);
});

test('the three.js game is played, and leaves nothing behind', async () => {
  const page = await open(await pageOf(await buildGame()), {
    viewport: { width: 480, height: 320 },
  });
  const debug = await page.context().newCDPSession(page);
  const listeners = async () => {
    const { objectId } = (await debug.send('Runtime.evaluate', { expression: 'window' })).result;
    const found = await debug.send('DOMDebugger.getEventListeners', { objectId });
    return found.listeners.filter(({ type }) => /^(keydown|keyup|blur|resize)$/.test(type)).length;
  };
  await page.keyboard.down('ArrowRight');
  await page.waitForFunction(() => window.game?.arena.hero.position.x > 3);
  await poll(() => page.locator('#hud').textContent()).toMatch(/takes you for: circling \d+%/);
  expect(await listeners()).toBe(4);

  const left = await page.evaluate(async () => {
    const { arena, renderer, dispose } = window.game;
    dispose();
    const { frame } = renderer.info.render;
    await new Promise((resolve) => setTimeout(resolve, 500));
    return {
      frames: renderer.info.render.frame - frame,
      geometries: renderer.info.memory.geometries,
      canvases: document.querySelectorAll('canvas').length,
      running: !arena.ai.run.done,
    };
  });
  expect(left).toEqual({ frames: 0, geometries: 0, canvases: 0, running: false });
  expect(await listeners()).toBe(0);
});
