// How long `pincer view` takes to show an edit, and any tick of a long run, on a page in Chromium.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { median, table } from '../harness.js';
import { launch } from '../viewer/browser.js';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const [EDITS, EDITED_TICK] = [5, 200];
const [SEEKS, TICKS] = [20, 100_000];
/** How long a run with state outside its snapshots is left paused before its second round of seeks. */
const REST_SECONDS = 10;

const browser = await launch();
const PARTS = {
  edits,
  seeks,
  scan20: () => withHiddenState('counting', 'set.walkers=20'),
  scan200: () => withHiddenState('counting', 'set.walkers=200'),
  closure200: () => withHiddenState('counting', 'set.walkers=200&set.keptIn=closure'),
  grazing: () => withHiddenState('grazing', ''),
};
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS))
  await PARTS[part]();
await browser.close();

/** From writing the file to the new model's picture at the old tick. Each edit renames the model. */
async function edits() {
  const tutorial = readFileSync(pathOf('../../docs/getting-started.md'), 'utf8');
  const blocks = [...tutorial.matchAll(/```ts\n([^`]*= model\([^]*?)```/g)].map(([, code]) => code);
  const folder = mkdtempSync(join(tmpdir(), 'pincer-'));
  const rows = [];
  for (const [step, block] of blocks.entries()) {
    const [, variable] = /const (\w+) = model\(/.exec(block);
    const code = block.split(/^export default|^const running/m)[0] + `export default ${variable};`;
    const file = join(folder, `step-${step + 1}.ts`);
    writeFileSync(file, code);
    await viewing(file, `tick=${EDITED_TICK}`, async (page) => {
      const tick = await page.locator('canvas[data-tick]').getAttribute('data-tick');
      const times = [];
      for (let edit = 0; edit < EDITS; edit++) {
        await sleep(1500); // A person's pause, in which the server readies its next thread.
        const name = `edit-${edit}`;
        const save = () => writeFileSync(file, code.replace(/model\('\w+'/, `model('${name}'`));
        times.push(await timed(page, save, tick, name));
      }
      rows.push({ step: step + 1, tick, ...spread(times) });
    });
  }
  rmSync(folder, { recursive: true });
  table("An edit of each of the tutorial's models", rows);
}

async function seeks() {
  const rows = [];
  for (const [model, query] of [
    ['queue', ''],
    ['schelling', `set.size=small&set.steps=${TICKS}`],
    ['flocking', `set.size=small&set.birds=200&set.steps=${TICKS}`],
  ])
    await viewing(model, `${query}&tick=${TICKS}`, async (page) =>
      rows.push({ model, ...spread(await seekAround(page, 0)) }),
    );
  table(`Going to a tick of ${TICKS}`, rows);
}

/** The wait for a run with state in RxJS operators or a closure, and then for jumps about it. */
async function withHiddenState(model, query) {
  const title = `${model} ${query}`.trim();
  const start = performance.now();
  await viewing(pathOf(`../viewer/${model}.js`), `${query}&tick=${TICKS}`, async (page) => {
    const seconds = (performance.now() - start) / 1000;
    table(`Opening ${title} at tick ${TICKS}`, [{ seconds }]);
    table(`Going to a tick of ${title}, at once`, [spread(await seekAround(page, 0))]);
    await sleep(1000 * REST_SECONDS);
    table(`The same, after ${REST_SECONDS} s`, [spread(await seekAround(page, SEEKS))]);
  });
}

/** Jumps about the whole run, by the golden ratio. */
async function seekAround(page, first) {
  const times = [];
  for (let i = first + 1; i <= first + SEEKS; i++) {
    const tick = String(Math.floor(((i * 0.618034) % 1) * TICKS));
    times.push(await timed(page, () => page.getByLabel('History').fill(tick), tick));
  }
  return times;
}

/** Opens a model's page, and waits until it has got to the address's tick or its end. */
async function viewing(model, query, use) {
  const server = spawn(process.execPath, [pathOf('../../dist/src/cli/main.js'), 'view', model]);
  const [url] = await once(server.stdout, 'data');
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(600_000);
  await page.goto(`${String(url).trim()}?seed=1&${query}`);
  const wanted = new URLSearchParams(query).get('tick');
  await page
    .locator(`canvas[data-tick="${wanted}"], .narration:has-text("Ended")`)
    .first()
    .waitFor();
  await use(page);
  await page.close();
  server.kill();
}

/** Milliseconds from `act` until the page has drawn `tick`, of the model called `name` if one is given. */
async function timed(page, act, tick, name) {
  const start = performance.now();
  await act();
  await page.evaluate(
    async (wanted) => {
      const isShown = () =>
        document.querySelector('.world canvas').dataset.tick === wanted.tick &&
        (!wanted.name || document.querySelector('h1').textContent === wanted.name);
      while (!isShown()) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    },
    { tick, name },
  );
  return performance.now() - start;
}

function spread(times) {
  return { 'median ms': median(times), 'worst ms': Math.max(...times) };
}
