// The main flow in Debian's Firefox, or the one that `FIREFOX` names, over WebDriver BiDi.
import { writeFileSync } from 'node:fs';
import { launch } from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, pincer, pincerView } from '../live/command.js';
import { dotModel } from '../live/support.js';
import { poll } from './browser-support.js';
import { webHost } from './workbench-support.js';

test('Firefox plays, scrubs, inspects, follows an edit, forks, reloads, and runs an export', async () => {
  const executablePath = process.env.FIREFOX ?? '/usr/bin/firefox-esr';
  const browser = await launch({ browser: 'firefox', executablePath, timeout: 120_000 });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.setViewport({ width: 1280, height: 900 });
  const text = (selector) => () => page.$eval(selector, (each) => each.textContent).catch(() => '');
  const shows = (selector, expected) => poll(text(selector)).toMatch(expected);

  const path = folderWith({ 'dots.ts': dotModel() });
  await page.goto(await pincerView(path('dots.ts'), '--seed', '1'));
  await shows('.clock', /tick \d\d/);
  await page.focus('.scrubber');
  await page.keyboard.press('Home');
  await shows('.clock', /tick 0$/);
  await page.focus('.world canvas');
  for (const key of '.....]') await page.keyboard.press(key);
  await shows('#agent', /dot 0.*east/);
  await shows('#metrics', 'east5');

  writeFileSync(path('dots.ts'), dotModel({ stride: '3' }));
  await shows('#metrics', 'east15');

  await page.click('#compare summary');
  await page.locator('#fork-scale-value').fill('2');
  await page.click('#compare .primary');
  await shows('.fork h2', 'From tick 5: scale 2');
  await page.click('[aria-label=Step]');
  await shows('#metrics', 'east18 · fork 21');
  await page.reload();
  await shows('#metrics', 'east18 · fork 21');

  await pincer('export', path('dots.ts'), '--out', path('site'));
  await page.goto(`${await webHost(path('site'))}?seed=1&tick=30`);
  const { hash } = JSON.parse(
    await pincer('run', path('dots.ts'), '--seed', '1', '--ticks', '30', '--json'),
  );
  await shows('#hash', hash);
  expect(errors).toEqual([]);
});
