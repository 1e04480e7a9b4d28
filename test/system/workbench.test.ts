// How a viewed model runs: edits, any tick, forks, the address, and a server that goes away.
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { model, run } from 'pincer';
import { checkpoint, fork } from 'pincer/checkpoint';
import paintball from 'pincer/examples/paintball';
import pursuit from 'pincer/examples/pursuit';
import stealth from 'pincer/examples/stealth';
import { serveGallery } from 'pincer/server';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, pincerView, startViewer } from '../live/command.js';
import { dotModel, drift, served, walker } from '../live/support.js';
import { downloaded, poll, useChromium } from './browser-support.js';
import { driving } from './workbench-support.js';

const open = useChromium();
const viewer = async (url) => driving(await open(url));

test('an edit shows at the same tick, an error shows its line, and an endless loop can be stopped', async () => {
  const file = folderWith({ 'dots.ts': dotModel() })('dots.ts');
  const { page, shows, at, click, text } = await viewer(
    `${await pincerView(file)}?seed=1&set.scale=10&tick=7`,
  );
  await shows('#metrics', 'east70');
  writeFileSync(file, dotModel({ stride: '2' }));
  await shows('#metrics', 'east140');

  writeFileSync(file, dotModel({ extra: 'const = 3;' }));
  await shows('[role=alert]', /Expected identifier.*dots\.ts:8:11const = 3;/);
  await at(7);

  writeFileSync(file, dotModel({ extra: 'while (self.world.tick === 9);' }));
  await shows('#metrics', 'east70');
  expect(await text('[role=alert]')()).toBe('');
  await click('Play');
  await shows('.waiting', 'has been busy');
  await click('Stop');
  await shows('.waiting', 'is stopped');
  await click('Start over');
  await at(0);
  await page.locator('.waiting').waitFor({ state: 'hidden' });
});

test('a heavy model leaves the gallery alive, and gives way to a lighter one', async () => {
  const path = folderWith({ 'dots.ts': dotModel({ extra: 'while (dots > 20);' }) });
  const { url, close } = await serveGallery({ dots: pathToFileURL(path('dots.ts')) });
  onTestFinished(close);
  const { page, shows, click } = await viewer(`${url}?model=dots&seed=1&set.dots=200`);
  await shows('.waiting', 'has been busy');
  expect(await (await fetch(`${url}models`)).json()).toEqual(['dots']);
  await click('Stop');
  await shows('.waiting', 'is stopped');
  await page.goto(`${url}?model=dots&seed=1&set.dots=20&tick=3`);
  await shows('#share', 'Hash at tick 3');
});

test('a game goes on after a reload, and after a restart of the server with no --port', async () => {
  const args = ['pursuit', '--set', 'evader=human', '--set', 'pursuerSpeed=1'];
  const server = await startViewer(...args);
  const { page, tick, shows, click, saved } = await viewer(server.url);
  const steer = async (key) => {
    await shows('.narration', 'Press an arrow key');
    const from = await tick();
    await page.keyboard.down(key);
    await poll(tick).toBeGreaterThan(from + 3);
    await page.keyboard.up(key);
    return tick();
  };
  const first = await steer('ArrowUp');
  await page.reload();
  await poll(tick).toBeGreaterThanOrEqual(first);
  const second = await steer('ArrowLeft');
  await server.stop();
  await shows('.narration', 'The server is gone');
  expect(await pincerView(...args)).toBe(server.url);
  expect(await steer('ArrowDown')).toBeGreaterThan(second);
  await click('Pause');

  const { seed, params, commands, ticks, hash } = await saved();
  const pressed = commands.map(({ payload }) => payload).filter(({ x, y }) => x || y);
  expect(pressed).toEqual([
    { x: 0, y: 1 },
    { x: -1, y: 0 },
    { x: 0, y: -1 },
  ]);
  expect(run(pursuit, { seed, params, commands, ticks }).finish().snapshot.hash).toBe(hash);
  // The address lacks the keys, so any later tick would be one of another game.
  await poll(() => new URL(page.url()).searchParams.get('tick')).toBe('0');
});

test('the last game is still that game on a new server, and a saved one opens from the page', async () => {
  const server = await startViewer('pursuit', '--set', 'evader=human');
  const { page, shows, click, saved, flatOut } = await viewer(server.url);
  await shows('.narration', 'Press an arrow key');
  await page.keyboard.press('ArrowRight');
  await flatOut();
  await shows('.narration', 'Ended at tick');
  const game = await saved();
  await server.stop();
  // A server that is told to open another run does so.
  await pincerView('pursuit', '--seed', 'other', '--paused', '--port', new URL(server.url).port);
  await poll(() => page.url()).toContain('seed=other');
  await click('Replay my last game');
  await shows('.narration', 'matches the recorded run exactly');
  await shows('#hash', game.hash);

  const chooser = page.locator('#share input[type=file]');
  await chooser.setInputFiles('test/live/fixtures/lamps-games.json');
  await shows('#share', 'is a run of model "lamps", not "pursuit"');
  await chooser.setInputFiles('test/live/fixtures/pursuit-0.1.0-games.json');
  await shows('#share', 'Hash at tick 20');
  await shows('.narration', 'matches the recorded run exactly');
});

test('after full speed, a chart and the scrubber go to their very tick', async () => {
  const options = { seed: 1, params: { steps: 100_000 } };
  const { page, shows, at, tick, click, flatOut } = await viewer(
    (await served(drift, options)).url,
  );
  await flatOut();
  await shows('.narration', 'Ended at tick 100000');
  await page.getByLabel('History').fill('4321');
  await at(4321);
  const snapshot = run(drift, options).step(4321);
  await shows('#hash', snapshot.hash);

  const chart = page.locator('#metrics .u-over');
  const { width } = await chart.boundingBox();
  await chart.hover({ position: { x: width / 2, y: 20 } });
  const hovered = await page.locator('#metrics .value').textContent();
  await chart.click({ position: { x: width / 2, y: 20 } });
  await poll(tick).toBeGreaterThan(40_000);
  await page.mouse.move(0, 0);
  await shows('#metrics .value', hovered);

  const rows = String(await downloaded(page, () => click('Metrics as CSV'))).split('\n');
  expect(rows.length).toBe(100_003);
  expect(rows[4322]).toBe(`4321,${snapshot.time},${snapshot.mean(walker, 'position').x}`);
});

test("each of paintball's switches is reached and marked, the first too", async () => {
  const running = run(paintball, { seed: 12 });
  const switches = [];
  running.event$.subscribe((event) => event.type === 'decision' && switches.push(event));
  const { tick: end } = running.finish().snapshot;
  expect(switches.length).toBeGreaterThan(12);
  const { page, shows, at, click } = await viewer(
    `${(await served(paintball)).url}?seed=12&tick=${end}`,
  );
  await at(end);
  const [first, second] = [switches[0], switches.find(({ tick }) => tick > switches[0].tick)];
  await page.getByLabel('History').fill(String(first.tick));
  await poll(() => page.locator('#switches [aria-current]').allTextContents()).toContainEqual(
    expect.stringContaining(first.data.reason),
  );
  await click(`Go to tick ${second.tick}`);
  await at(second.tick);
  await shows('#switches [aria-current] button', `${second.tick}`);
});

test('a fork plays beside its run with both lines in a chart, and its address leads back to it', async () => {
  const { url } = await served(pursuit);
  const { page, shows, click, text, flatOut } = await viewer(
    `${url}?seed=3&set.strategy=direct&tick=10`,
  );
  await page.locator('#compare summary').click();
  await page
    .locator('#compare')
    .getByLabel('strategy', { exact: true })
    .selectOption('aim-and-miss');
  await click('Fork here');
  await shows('.fork h2', 'From tick 10: strategy aim-and-miss');
  await flatOut();
  await click('Play');
  await shows('.narration', 'Ended at tick');

  const from = run(pursuit, { seed: 3, params: { strategy: 'direct' } });
  from.step(10);
  const forked = fork(pursuit, checkpoint(from), { params: { strategy: 'aim-and-miss' } });
  const ends = [from, forked].map((each) => String(each.finish().snapshot.tick));
  expect(ends[0]).not.toBe(ends[1]);
  const ticks = (of) => () =>
    of.locator('.world canvas').evaluateAll((all) => all.map((each) => each.dataset.tick));
  await poll(ticks(page)).toEqual(ends);
  await shows('#metrics', /· fork/);

  await poll(() => page.url()).toContain(`tick=${Math.max(...ends)}&fork.tick=10`);
  const other = await viewer(page.url().replace(url, (await served(pursuit)).url));
  await poll(ticks(other.page)).toEqual(ends);
  await poll(other.text('#metrics')).toBe(await text('#metrics')());
  await click('End the comparison');
  await poll(ticks(page)).toEqual([ends[0]]);
});

test("an event's key named $number reads as it was written", async () => {
  const odd = model('odd', {
    setup: (world) => world.emit('note', { $number: 'seven' }),
    stages: [],
  });
  const { shows } = await viewer((await served(odd, { paused: true })).url);
  await shows('#events', '$number: seven');
});

test('a person creeps with Shift, saves in mid-game, and plays on from the file', async () => {
  const { page, shows, at, tick, click, saved } = await viewer(await pincerView('stealth'));
  const walk = async (key, ticks) => {
    const from = await tick();
    await page.keyboard.down(key);
    await poll(tick).toBeGreaterThan(from + ticks);
    await page.keyboard.up(key);
    await page.keyboard.press(' ');
    await shows('.narration', 'Press an arrow key');
    return saved();
  };
  await click('Play it yourself');
  await shows('.narration', 'Press an arrow key');
  await page.keyboard.down('Shift');
  const game = await walk('ArrowRight', 10);
  await page.keyboard.up('Shift');
  expect(game.commands[0].payload).toEqual({ x: 0.5, y: 0 });

  await click('New game');
  await at(0);
  const file = { format: 'pincer-games', version: 1, model: 'stealth', games: [game] };
  const path = folderWith({ 'saved.json': JSON.stringify(file) })('saved.json');
  await page.locator('#share input[type=file]').setInputFiles(path);
  await click('Play on from where it was saved');
  await shows('.narration', 'Press an arrow key');
  await at(game.ticks);
  await shows('#hash', game.hash);

  const { seed, params, commands, ticks, hash } = await walk('ArrowLeft', 3);
  expect(commands.slice(0, game.commands.length)).toEqual(game.commands);
  expect(commands).toContainEqual({
    tick: game.ticks + 1,
    name: 'steer',
    payload: { x: -1, y: 0 },
  });
  expect(run(stealth, { seed, params, commands, ticks }).finish().snapshot.hash).toBe(hash);
});
