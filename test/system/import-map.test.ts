// The browser build, loaded as docs/browser.md says: from a static folder, by an import map.
import { readdirSync, readFileSync } from 'node:fs';
import { run } from 'pincer';
import flocking from 'pincer/examples/flocking';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { servePage } from '../../bench/viewer/browser.js';
import { bundleBrowser } from '../../scripts/build-bundles.js';
import { sectionsOf } from '../../scripts/markdown.js';
import { poll, useChromium } from './browser-support.js';

const samples = sectionsOf('docs/browser.md').flatMap((section) => section.samples);
const [html, importMap] = ['html', 'json'].map(
  (wanted) => samples.find(({ language }) => language === wanted).code,
);

const open = useChromium();
let folder;
beforeAll(async () => {
  const files = await bundleBrowser();
  folder = Object.fromEntries(
    files.map(({ path, text }) => [path.replace(/.*dist\/browser/, 'pincer'), text]),
  );
});

async function visit(files) {
  const site = await servePage({ ...folder, ...files });
  onTestFinished(site.close);
  return open(site.url);
}

/** What a module exports as its default, in a page that has the whole import map. */
async function resultOf(code, files = {}) {
  const head = `<link rel="icon" href="data:,"><script type="importmap">${importMap}</script>`;
  const page = await visit({ 'index.html': head, 'main.js': code, ...files });
  return page.evaluate("import('./main.js').then((module) => module.default)");
}

test("the manual's page has the dog reach the ball, and then follow the pointer", async () => {
  const page = await visit({ 'index.html': html });
  const gap = async () => Number(/\d+/.exec(await page.textContent('p'))?.[0]);
  const isDrawnAt = (x, y) =>
    page.$eval('canvas', (it, at) => it.getContext('2d').getImageData(...at, 1, 1).data[3], [x, y]);
  await poll(gap).toBeLessThan(3);
  await poll(() => isDrawnAt(300, 100)).toBe(255);
  await page.hover('canvas', { position: { x: 100, y: 200 } });
  await poll(() => isDrawnAt(100, 200)).toBe(255);
});

test('the import map lists every file of the build, and each has the exports of its entry', async () => {
  const { imports } = JSON.parse(importMap);
  const entries = Object.keys(folder).filter((path) => /^pincer\/\w+\.js$/.test(path));
  expect(Object.values(imports).sort()).toEqual(entries.map((path) => `./${path}`).sort());
  const names = Object.keys(imports).filter((name) => name !== 'rxjs');
  const inPage = await resultOf(`
    const entries = await Promise.all(${JSON.stringify(names)}.map((name) => import(name)));
    export default entries.map((entry) => Object.keys(entry).sort());`);
  const inNode = await Promise.all(names.map((name) => import(name)));
  expect(inPage).toEqual(inNode.map((entry) => Object.keys(entry).sort()));
});

test('a seed gives the same run as in Node, in the page and in a worker', async () => {
  const example = readdirSync('dist/examples/flocking').filter((file) => file.endsWith('.js'));
  const files = example.map((file) => [file, readFileSync(`dist/examples/flocking/${file}`)]);
  const hashes = await resultOf(
    `import { run } from 'pincer';
    import flocking from './model.js';
    const worker = new Worker('worker.js', { type: 'module' });
    const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
    export default [run(flocking, { seed: 3 }).step(20).hash, data];`,
    {
      ...Object.fromEntries(files),
      'worker.js': `import { kind, model, run, vec2 } from './pincer/pincer.js';
        postMessage((${scattered})({ kind, model, run, vec2 }));`,
    },
  );
  const inNode = [run(flocking, { seed: 3 }).step(20).hash, scattered(await import('pincer'))];
  expect(hashes).toEqual(inNode);
});

function scattered(pincer) {
  const dot = pincer.kind('dot', { position: pincer.vec2() });
  const setup = (world) => world.spawn(dot, { position: { x: world.random.next(), y: 0 } });
  return pincer.run(pincer.model('dots', { setup, stages: [] }), { seed: 3 }).step().hash;
}

test("the page's own RxJS is the engine's: its timers follow the run, and its promises are refused", async () => {
  const [shots, ...errors] = await resultOf(`
    import { kind, model, run } from 'pincer';
    import { skip } from 'pincer/operators';
    import { mergeMap, pipe, throttleTime } from 'rxjs';
    const gun = kind('gun', { shots: 0 });
    const shotsWith = (operator) => {
      const fire = gun.does(({ act }) => pipe(skip(1), operator, act((self) => self.shots++)));
      const setup = (world) => world.spawn(gun);
      try {
        return run(model('range', { setup, stages: [fire] })).step(10).sum(gun, 'shots');
      } catch (error) {
        return error.message;
      }
    };
    const waiting = [async () => 1, async function* () {}].map((wait) => mergeMap(wait));
    export default [throttleTime(2500), ...waiting].map(shotsWith);`);
  expect(shots).toBe(3);
  expect(errors).toEqual(Array(2).fill(expect.stringMatching(/cannot wait for a promise/)));
});
