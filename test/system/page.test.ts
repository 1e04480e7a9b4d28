// What a person types, clicks, reads and saves in the viewer.
import axe from 'axe-core';
import { parse } from 'csv-parse/sync';
import { decode } from 'fast-png';
import { continuous, grid, integer, kind, model, oneOf, run, state, vec2 } from 'pincer';
import { look, view } from 'pincer/live';
import { of, pipe, switchMap, throttleTime } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { pincerView } from '../live/command.js';
import { drift, served, servedExample } from '../live/support.js';
import { downloaded, exported, poll, untilSaid, useChromium, viewerIn } from './browser-support.js';

const open = useChromium();
const viewer = async (url, options?) => viewerIn(await open(url, options));
const shown = async (subject, options = {}, device?) =>
  viewer((await served(subject, { paused: true, ...options })).url, device);
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

const gameOn = async ({ page, click }) =>
  (await exported(page, () => click('Save replay'))).games[0];
const painted = (page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

describe('parameters', () => {
  const params = { a: integer(1, { min: 0 }), b: integer(2000, { min: 0 }) };
  const dials = model('dials', params, () => ({ stages: [] }));
  const values = (page) =>
    Promise.all(
      ['a', 'b', 'seed'].map((name) => page.getByLabel(name, { exact: true }).inputValue()),
    );

  test.each([0, 60])('run as they were typed, at %i ms a key', async (delay) => {
    const it = await shown(dials, { seed: 7 });
    await it.page.getByLabel('a', { exact: true }).selectText();
    for (const key of ['1', '0', 'Tab', '5', '0', 'Tab', '4', '2', 'Enter'])
      await it.page.keyboard.press(key, { delay });
    await poll(() => gameOn(it)).toMatchObject({ seed: '42', params: { a: 10, b: 50 } });
    expect(await values(it.page)).toEqual(['10', '50', '42']);
  });

  test('Rerun takes the seed that was just typed', async () => {
    const it = await shown(dials, { seed: 7 }, PHONE);
    await it.page.getByLabel('seed', { exact: true }).fill('99');
    await it.page.getByRole('button', { name: 'Rerun' }).tap();
    await poll(async () => (await gameOn(it)).seed).toBe('99');
  });

  test('a refused value gives way to the run that is on, and Space after a seed pauses', async () => {
    const it = await shown(dials, { seed: 7 });
    const { page } = it;
    await page.getByLabel('a', { exact: true }).fill('-3');
    await page.keyboard.press('Enter');
    await page.getByText('-3').waitFor();
    await poll(() => values(page)).toEqual(['1', '2000', '7']);
    await page.getByLabel('seed', { exact: true }).fill('8');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Pause' }).waitFor();
    await page.keyboard.press(' ');
    await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
    expect([await values(page), (await gameOn(it)).seed]).toEqual([['1', '2000', '8'], '8']);
  });
});

describe('a game', () => {
  const [runner, stick] = [kind('runner', { position: vec2() }), state('stick', vec2())];
  /** It ends when the runner has gone 6 paces up. */
  const race = model(
    'race',
    { runner: oneOf('robot', 'human'), wind: oneOf('calm', 'gale') },
    () => ({
      space: continuous({ size: [20, 20] }),
      step: 0.02,
      setup: (world) => world.spawn(runner, { position: { x: 10, y: 1 } }),
      stages: [runner.does(({ act }) => act((self) => self.moveBy(stick.get())))],
      until: (world) => world.all(runner)[0].position.y >= 7,
      metrics: { seconds: ({ time }) => time },
      commands: { steer: (_, direction) => stick.set(direction) },
    }),
  );
  const study = { vary: 'wind', values: ['calm', 'gale'], games: 1, metric: 'seconds' };
  const studied = () => shown(race, { view: view(race, { study }) });
  const win = async (page, prompt) => {
    await page.getByText(prompt).waitFor();
    await untilSaid(page, 'Ended at tick', () => page.keyboard.down('ArrowUp'));
    await page.keyboard.up('ArrowUp');
  };

  test('of a study outlives a reload and another study', async () => {
    const { page, click } = await studied();
    await click('Take the study: 2 games');
    await win(page, 'Game 1 of 2 · Press an arrow key');
    await page.reload();
    await win(page, 'Game 2 of 2 · Press an arrow key');
    const first = await exported(page, () => click('Export with the replays'));
    expect(first.games.map(({ params }) => params.wind).sort()).toEqual(['calm', 'gale']);
    await click('Take the study: 2 games');
    await click('Stop the study');
    await page.reload();
    expect(await exported(page, () => click('Export with the replays'))).toEqual(first);
  });

  test('of a study cannot be paused, stepped or thrown away', async () => {
    const { page, click, tick } = await studied();
    await click('Take the study: 2 games');
    await page.getByText('Game 1 of 2 · Press an arrow key').waitFor();
    await page.keyboard.press('ArrowLeft');
    await poll(tick).toBeGreaterThan(20);
    const before = await tick();
    for (const key of [' ', '.', ',', 'r', 'R']) await page.keyboard.press(key);
    await poll(tick).toBeGreaterThan(before + 10);
    expect(await page.locator('.narration').textContent()).toBe('Game 1 of 2 ');
    await page.reload();
    await page.getByText('Game 1 of 2 · Press an arrow key').waitFor();
    await poll(tick).toBeGreaterThan(before);
  });

  test('waits once human is chosen, steers, says who won, and Run again repeats its replay', async () => {
    const it = await viewer(await pincerView('pursuit', '--seed', '1', '--set', 'pursuerSpeed=60'));
    const { page, tick, click } = it;
    const choice = page.getByLabel('evader', { exact: true });
    await choice.focus();
    await choice.selectOption('human');
    await page.getByText('Press an arrow key').waitFor();
    await poll(tick).toBe(0);
    expect(await it.panel('Metrics')()).toBe('Metricstime at largeknown at the end');
    await page.keyboard.press('ArrowUp');
    await page.getByText('The pursuers win: they caught you after').waitFor();
    const game = await gameOn(it);
    expect([await choice.inputValue(), game.commands[0].payload]).toEqual([
      'human',
      { x: 0, y: 1 },
    ]);
    await poll(it.panel('Metrics')).toContain(`${+game.metrics.captureSeconds.toPrecision(3)} s`);
    await click('Replay my last game');
    await page.getByText('matches the recorded run exactly').waitFor();
    await untilSaid(page, 'Replaying', () => click('Run again'));
    await page.getByText('matches the recorded run exactly').waitFor();
    expect((await gameOn(it)).hash).toBe(game.hash);
  });

  test('is steered with a thumb', async () => {
    const { page } = await shown(race, { params: { runner: 'human' } }, PHONE);
    await page.getByText('Touch the pad to play').waitFor();
    const { x, y } = await centreOf(page.getByLabel('Steering pad'));
    const touch = await page.context().newCDPSession(page);
    await touch.send('Input.dispatchTouchEvent', {
      type: 'touchStart',
      touchPoints: [{ x, y: y - 40 }],
    });
    await page.getByText('Ended at tick 6').waitFor();
  });
});

describe('choosing an agent', () => {
  const [grass, sheep] = ['grass', 'sheep'].map((name) => kind(name, { position: vec2() }));
  const setup = (world) => {
    for (const each of [sheep, sheep, grass]) world.spawn(each, { position: { x: 4, y: 4 } });
    world.spawn(grass, { position: { x: 6, y: 4 } });
  };
  const meadow = model('meadow', { space: grid({ size: [9, 9] }), setup, stages: [] });
  const looks = [look(grass, { shape: 'square', size: 0.5 }), look(sheep, { size: 0.3 })];
  const pasture = (device?) => shown(meadow, { view: view(meadow, { looks }) }, device);
  const chosen = (page) => poll(() => page.locator('#agent h3').allTextContents());

  test('a click takes what is on top, and then each one under it', async () => {
    const { page, canvas, click, panel } = await pasture();
    for (const name of ['sheep 1', 'sheep 0', 'grass 2', 'sheep 1']) {
      await canvas.click();
      await chosen(page).toEqual([name]);
    }
    expect(await panel('Agent')()).toContain('Also here: sheep 0grass 2');
    await click('grass 2');
    await chosen(page).toEqual(['grass 2']);
  });

  test('needs only the keyboard', async () => {
    const { page, canvas } = await pasture();
    await canvas.press('Enter');
    await chosen(page).toEqual(['sheep 1']);
    await page.keyboard.press('Escape');
    await chosen(page).toEqual([]);
    await page.getByLabel('Id of the agent').pressSequentially('3\n');
    await chosen(page).toEqual(['grass 3']);
  });

  test('by a tap, after two fingers have zoomed', async () => {
    const { page, canvas } = await pasture(PHONE);
    const { x, y } = await centreOf(canvas);
    const touch = await page.context().newCDPSession(page);
    const fingers = (type, apart) =>
      touch.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: apart ? [-1, 1].map((side, id) => ({ x, y: y + side * apart, id })) : [],
      });
    await fingers('touchStart', 40);
    for (const apart of [60, 80]) await fingers('touchMove', apart);
    await fingers('touchEnd', 0);
    await painted(page);
    const cell = (390 - 44) / 9;
    await page.touchscreen.tap(x + 4 * cell, y);
    await chosen(page).toEqual(['grass 3']);
  });
});

describe('an agent says why', () => {
  test.each([
    [
      'schelling',
      3,
      '77',
      /Acted at this tick\..*It sensed alike: \d+\..*neighbours of its own group/,
    ],
    [
      'pursuit',
      7,
      '0',
      /Decided at tick 5, 2 ticks ago\..*At this tick it failed the test .*turning/,
    ],
    ['ecosystem', 1, '1300', /Not Die: it fails the test "starved"/],
  ])('in %s, when it is chosen in a pause', async (name, ticks, id, words) => {
    const { page, tick, panel } = await viewer(
      await servedExample(name, { paused: true, seed: 12 }),
    );
    for (let i = 0; i < ticks; i++) await page.keyboard.press('.');
    await poll(tick).toBe(ticks);
    await page.getByLabel('Id of the agent').pressSequentially(`${id}\n`);
    await poll(panel('Agent')).toMatch(words);
  });

  test("with a row for each operator, RxJS's too, and one for an act inside a switchMap", async () => {
    const ant = kind('ant', { position: vec2(), load: 0 });
    const carry = ant.does(({ decide, act }) =>
      pipe(
        throttleTime(1500),
        decide(() => 2),
        switchMap((crumbs) => of(crumbs).pipe(act((self, n) => (self.load += n)))),
      ),
    );
    const nest = model('nest', { setup: (world) => world.spawn(ant), stages: [carry] });
    const { page, panel } = await shown(nest);
    for (const key of '......]') await page.keyboard.press(key);
    await poll(panel('Agent')).toMatch(
      /tick 5, 1 tick ago.*load went from 4 to 6.*no further than throttleTime/,
    );
    const rows = await page.locator('.lane code').allTextContents();
    expect(rows).toEqual(['throttleTime', 'decide', 'act', 'switchMap']);
  });
});

test("a model's own view explains it, and its charts have units", async () => {
  const told = view(drift, {
    params: { steps: 3 },
    about: 'They drift.',
    tips: ['Blow on them.'],
    hints: { walkers: 'At least one.' },
    marks: () => [{ name: 'pond', circle: { x: 5, y: 5 }, radius: 2 }],
    charts: { east: { name: 'mean way east', unit: 'm' } },
    caption: ({ tick }) => `Gust ${tick}.`,
    ending: ({ tick }) => `Becalmed after ${tick}.`,
  });
  const { page, panel, click } = await shown(drift, { view: told });
  expect(await panel('About')()).toMatch(/They drift\..*Blow on them\./);
  expect(await panel('Parameters')()).toContain('At least one.');
  expect(await page.getByLabel('Legend').textContent()).toMatch(/walker.*trail.*pond/);
  await poll(panel('Metrics')).toMatch(/mean way east[\d.]+ m/);
  await page.getByText('Gust 0.').waitFor();
  await click('Play');
  await page.getByText('Ended at tick 3. Becalmed after 3.').waitFor();
});

test('the world and a chart save as images, and the data as CSV in which text stays text', async () => {
  const sign = kind('sign', { position: vec2(), words: '' });
  const texts = ['=1+1', 'a,"b"\nc'];
  const street = model('street', {
    space: continuous({ size: [9, 9] }),
    setup: (world) => world.populate(sign, 2, (i) => ({ words: texts[i] })),
    stages: [],
    metrics: { '@debt': ({ tick }) => -tick / 3 },
  });
  const { page, canvas, click, tick, panel } = await shown(street, { seed: 1 });
  for (const key of '..') await page.keyboard.press(key);
  await poll(tick).toBe(2);
  await poll(panel('Metrics')).toContain('-0.667');
  const saved = (name) => downloaded(page, () => click(name));
  const rows = async (name) => parse(await saved(name), { bom: true });
  expect(await rows('Metrics as CSV')).toEqual([
    ['tick', 'time', "'@debt"],
    ...[0, 1, 2].map((n) => [n, n, -n / 3].map(String)),
  ]);
  const signs = run(street, { seed: 1 }).snapshot.all(sign);
  expect(await rows('Agents as CSV')).toEqual([
    ['tick', 'kind', 'id', 'position.x', 'position.y', 'words'],
    ...signs.map(({ id, position: { x, y } }) =>
      [2, 'sign', id, x, y, ["'=1+1", texts[1]][id]].map(String),
    ),
  ]);
  for (const [name, wide] of [
    ['Save the world as an image', await canvas.evaluate(({ width }) => width)],
    ['Save the chart of @debt as an image', 720],
  ]) {
    const { width, data, channels } = decode(await saved(name));
    expect(width).toBe(wide);
    const isBlue = (_, i) => i % channels === 0 && data[i] < 40 && data[i + 2] > 150;
    expect(data.filter(isBlue).length).toBeGreaterThan(50);
  }
});

describe('the layout', () => {
  test("keeps an operator's name on one line, and draws nothing of an agent of no size", async () => {
    const mote = kind('mote', { position: vec2() });
    const dust = (count) =>
      model('dust', {
        space: continuous({ size: [9, 9] }),
        setup: (world) => world.populate(mote, count),
        stages: [mote.does(() => pipe(throttleTime(1)))],
      });
    const looks = [look(mote, { size: () => 0, trail: 0 })];
    const [none, one] = await Promise.all(
      [dust(0), dust(1)].map((each) => shown(each, { view: view(each, { looks }) })),
    );
    await poll(async () => (await one.picture()) === (await none.picture())).toBe(true);
    for (const key of '.]') await one.page.keyboard.press(key);
    const name = one.page.locator('.lane code');
    await poll(() => name.textContent()).toBe('throttleTime');
    expect((await name.boundingBox()).height).toBeLessThan(20);
  });

  /** Whatever sticks out of the window, is cut short, lies over another control, or is squeezed to a sliver. */
  const faultsIn = (page) =>
    page.evaluate(() => {
      const all = (selector) =>
        [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
      const name = (it) => it.ariaLabel ?? it.textContent;
      const [controls, texts] = [
        all('button, input, select'),
        all('label, h1, h2, h3, h4, p, li, .name'),
      ];
      const box = (it) => it.getBoundingClientRect();
      const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
      const neighbours = (a, b) =>
        a !== b && a.closest('.panel, main') === b.closest('.panel, main');
      const { clientWidth } = document.documentElement;
      return [
        ...[...controls, ...texts]
          .filter((it) => box(it).left < 0 || box(it).right > clientWidth)
          .map((it) => `outside: ${name(it)}`),
        ...all('label, button, h1, p, li, aside, main')
          .filter((it) => it.scrollWidth > it.clientWidth + 1)
          .map((it) => `cut: ${name(it)}`),
        ...all('label')
          .filter((it) => box(it).width < 80)
          .map((it) => `squeezed: ${name(it)}`),
        ...controls
          .filter((a) => controls.some((b) => neighbours(a, b) && overlap(box(a), box(b))))
          .map((it) => `covered: ${name(it)}`),
      ];
    });

  async function seriousIn(page) {
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => globalThis.axe.run());
    return violations
      .filter(({ impact }) => ['serious', 'critical'].includes(impact))
      .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`);
  }

  async function busyPage(options) {
    const it = await viewer(await servedExample('paintball', { paused: true, seed: 12 }), options);
    for (const key of '........]') await it.page.keyboard.press(key);
    await poll(it.panel('Agent')).toContain('Pipeline');
    // The list of switches is drawn a moment after the world, and this is its last row.
    await it.page.getByRole('button', { name: 'Go to tick 7' }).first().waitFor();
    await it.page
      .locator('aside > .panel > details')
      .evaluateAll((all) => all.forEach((each) => (each.open = true)));
    return it;
  }

  async function compared({ page, click }) {
    await page
      .getByRole('region', { name: 'Compare' })
      .getByLabel('without')
      .selectOption('inference');
    await click('Fork here');
    await page.waitForSelector('.fork canvas[data-tick]');
  }

  test('fits 1440, 1024, 960 and 390 px, with room to scrub', async () => {
    const it = await busyPage({});
    const { page, canvas } = it;
    for (const width of [1440, 1024, 960, 390]) {
      await page.setViewportSize({ width, height: 800 });
      await painted(page);
      expect([width, await faultsIn(page)]).toEqual([width, []]);
      const [scrubber, world] = [
        await page.getByLabel('History').boundingBox(),
        await canvas.boundingBox(),
      ];
      expect(scrubber.width).toBeGreaterThan(200);
      expect(scrubber.y).toBeLessThan(800);
      expect(Math.min(world.width, world.height)).toBeGreaterThan(300);
    }
    await compared(it);
    for (const width of [390, 960, 1024, 1440]) {
      await page.setViewportSize({ width, height: 800 });
      await painted(page);
      expect([width, await faultsIn(page)]).toEqual([width, []]);
      for (const each of await canvas.all())
        expect((await each.boundingBox()).height).toBeGreaterThan(150);
    }
  });

  test.each([
    ['light', {}],
    ['dark on a phone', { ...PHONE, colorScheme: 'dark' }],
  ])('has no serious fault by axe-core: %s', async (_, options) => {
    const it = await busyPage(options);
    const { page } = it;
    await compared(it);
    expect([await faultsIn(page), await seriousIn(page)]).toEqual([[], []]);
  });

  test('has none over an error', async () => {
    const { page } = await shown(drift, { params: { failAt: 2 }, paused: false }, PHONE);
    await page.getByText('tripped').first().waitFor();
    expect([await faultsIn(page), await seriousIn(page)]).toEqual([[], []]);
  });

  test('of the gallery has none either', async () => {
    const page = await open(await pincerView(), PHONE);
    await page.waitForSelector('.card[aria-busy=false]');
    expect([await faultsIn(page), await seriousIn(page)]).toEqual([[], []]);
  });

  test('lets Tab reach every control', async () => {
    const { page } = await busyPage({});
    const controls = page.locator(
      ':is(button, input, select, summary, a, .world canvas):visible:not(:disabled)',
    );
    await page.evaluate(() =>
      addEventListener('focusin', ({ target }) => (target.dataset.reached = '')),
    );
    for (let left = (await controls.count()) + 5; left > 0; left--)
      await page.keyboard.press('Tab');
    const missed = (all) =>
      all.filter((it) => !('reached' in it.dataset)).map((it) => it.outerHTML);
    expect(await controls.evaluateAll(missed)).toEqual([]);
  });
});
