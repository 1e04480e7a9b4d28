import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith, pincer } from '../live/command.js';
import { dotModel } from '../live/support.js';
import { coloursIn, EXAMPLES, poll, useChromium } from './browser-support.js';
import { driving, webHost } from './workbench-support.js';

const open = useChromium();
const hashOf = async (...args) => JSON.parse(await pincer('run', ...args, '--json')).hash;

test("an exported example gives the command line's hash", async () => {
  const site = folderWith({})('site');
  const settings = ['--seed', '3', '--set', 'strategy=direct'];
  await pincer('export', 'pursuit', '--out', site, ...settings);
  const { shows, flatOut } = driving(await open(await webHost(site)));
  await flatOut();
  await shows('.narration', 'Ended at tick');
  await shows('#hash', await hashOf('pursuit', ...settings));
});

test('the exported gallery shows every example, and runs one from its address', async () => {
  const site = folderWith({})('site');
  await pincer('export', '--out', site);
  const url = await webHost(site);
  const { page, shows } = driving(await open(url));
  await poll(() => page.locator('.card[aria-busy=false] h2').allTextContents()).toEqual(EXAMPLES);
  expect(await coloursIn(page.locator('.card canvas').last())).toBeGreaterThan(10);
  await page.goto(`${url}?model=schelling&seed=5&set.size=small&tick=4`);
  await shows(
    '#hash',
    await hashOf('schelling', '--seed', '5', '--set', 'size=small', '--ticks', '4'),
  );
});

test("a user's model takes its data along, and can be stopped in its worker", async () => {
  const path = folderWith({ 'my data.txt': 'abc', 'private.txt': 'not declared' });
  const head = `import { dataFile } from 'pincer/data';
    const { bytes } = await dataFile(new URL('../my data.txt', import.meta.url));`;
  mkdirSync(path('my-notes'));
  const extra = 'while (self.world.tick === 7);';
  writeFileSync(path('my-notes/dots.ts'), dotModel({ head, extra, stride: 'bytes.length' }));
  await pincer('export', path('my-notes/dots.ts'), '--out', path('site'));
  expect(existsSync(path('site/pincer-models/data/private.txt'))).toBe(false);
  const code = readFileSync(path('site/pincer-models/model.js'), 'utf8');
  for (const folder of [path(''), 'my-notes', 'node_modules']) expect(code).not.toContain(folder);

  const { shows, click, at } = driving(await open(`${await webHost(path('site'))}?seed=1&tick=5`));
  await shows('#metrics', 'east15');
  await shows('#hash', await hashOf(path('my-notes/dots.ts'), '--seed', '1', '--ticks', '5'));
  await click('Play');
  await shows('.waiting', 'has been busy');
  await click('Stop');
  await click('Start over');
  await at(0);
});

test("it refuses a model that needs Node, a bad parameter, and another's files", async () => {
  const head = `import { statSync } from 'node:fs'; statSync('.');`;
  const path = folderWith({ 'dots.ts': dotModel({ head }), 'index.html': 'mine' });
  const exporting = (...args) => expect(pincer('export', ...args)).rejects;
  await exporting(path('dots.ts'), '--out', path('site')).toThrow(/dataFile\(\)[^]*dots\.ts:1:/);
  await exporting('pursuit', '--set', 'evadr=human', '--out', path('site')).toThrow('Did you mean');
  expect(existsSync(path('site'))).toBe(false);
  await exporting('pursuit', '--out', path('')).toThrow('--overwrite');
  expect(readFileSync(path('index.html'), 'utf8')).toBe('mine');
});
