import { continuous, graph, kind, layer, model, number, oneOf, run, vec2 } from 'pincer';
import { geography } from 'pincer/data';
import pursuit, { evader } from 'pincer/examples/pursuit';
import { look, view } from 'pincer/live';
import { expect, test } from 'vitest';
import { pincerView } from '../live/command.js';
import { drift, served, servedExample } from '../live/support.js';
import {
  coloursIn,
  EXAMPLES,
  exported,
  poll,
  untilSaid,
  useChromium,
  viewerIn,
} from './browser-support.js';

const open = useChromium();

const viewer = async (url, options?) => viewerIn(await open(url, options));

const replayed = (subject, { seed, params, commands, ticks }) =>
  run(subject, { seed, params, commands, ticks }).finish();

test('the gallery shows every example, and opens one', async () => {
  const page = await open(await pincerView());
  await poll(() => page.locator('.card[aria-busy=false] h2').allTextContents()).toEqual(EXAMPLES);
  for (const canvas of await page.locator('.card canvas').all())
    expect(await coloursIn(canvas)).toBeGreaterThan(10);
  await page.getByRole('link', { name: 'schelling' }).click();
  await poll(() => page.locator('canvas[data-tick]').getAttribute('data-tick')).not.toBe('0');
});

test.each(EXAMPLES)(
  '%s is drawn and stepped, and its agents are inspected by keyboard',
  async (name) => {
    const { page, canvas, tick, panel, picture } = await viewer(
      await servedExample(name, { paused: true, seed: 1 }),
    );
    const first = await picture();
    for (const key of '.....') await page.keyboard.press(key);
    await poll(tick).toBe(5);
    await page.keyboard.press(']');
    await poll(panel('Agent')).toMatch(/\w+ \d+.*State/);
    expect(await coloursIn(canvas)).toBeGreaterThan(10);
    expect(await picture()).not.toBe(first);
    expect(await page.getByRole('alert').count()).toBe(0);
  },
);

test('the controls play, pause, step, scrub, and restart with a seed', async () => {
  const running = await served(drift, { seed: 1, paused: true });
  const { page, tick, click, panel } = await viewer(running.url);
  await click('Step');
  await poll(tick).toBe(1);
  await page.getByLabel('Speed').selectOption('0.25');
  await click('Play');
  await poll(tick).toBeGreaterThan(10);
  await click('Pause');
  await page.getByRole('button', { name: 'Play' }).first().waitFor();
  await page.getByLabel('History').fill('4');
  await poll(tick).toBe(4);
  const east = run(drift, { seed: 1, ticks: 4 }).finish().metrics.east;
  await poll(panel('Metrics')).toContain(`east${+east.toPrecision(3)}`);
  await click('Step back');
  await poll(tick).toBe(3);

  await page.getByLabel('seed', { exact: true }).fill('abc');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Pause' }).waitFor();
  const [game] = (await exported(page, () => click('Save replay'))).games;
  expect(game.seed).toBe('abc');
  expect(replayed(drift, game).snapshot.hash).toBe(game.hash);
});

test('each sort of parameter has a control, and a bad value is refused on the page', async () => {
  const params = {
    mood: oneOf('calm', 'wild'),
    gain: number(1, { min: 0, max: 5 }),
    wet: false,
    title: 'a',
  };
  const { page, click } = await viewer(
    (await served(model('dials', params, () => ({ stages: [] })))).url,
  );
  const settled = (name, value) =>
    poll(async () => (await exported(page, () => click('Save replay'))).games[0].params[name]).toBe(
      value,
    );
  await page.getByLabel('mood').selectOption('wild');
  await settled('mood', 'wild');
  await page.getByLabel('gain slider').fill('2.5');
  await settled('gain', 2.5);
  await page.getByLabel('wet').click();
  await settled('wet', true);
  await page.getByLabel('title').fill('b');
  await page.keyboard.press('Enter');
  await settled('title', 'b');
  await page.getByRole('spinbutton', { name: 'gain' }).fill('9');
  await page.keyboard.press('Enter');
  await page.getByText('must be a number from 0 to 5').waitFor();
});

test('a click picks an agent, wherever panning and zooming have put it', async () => {
  const post = kind('post', { position: vec2() });
  const setup = (world) =>
    world.populate(post, 3, (i) => ({ position: { x: 30 + 20 * i, y: 50 } }));
  const row = model('row', { space: continuous({ size: [100, 100] }), setup, stages: [] });
  const { page, canvas, panel } = await viewer((await served(row, { paused: true })).url);
  const box = await canvas.boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const gap = 0.2 * (Math.min(box.width, box.height) - 44);
  const picks = async (across, name) => {
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await page.mouse.click(across, y);
    await poll(panel('Agent')).toContain(name);
  };
  await picks(x, 'post 1');
  await page.mouse.down();
  await page.mouse.move(x + gap, y, { steps: 4 });
  await page.mouse.up();
  await picks(x, 'post 0');
  for (const key of '0+++') await page.keyboard.press(key);
  await picks(x + gap * 1.25 ** 3, 'post 2');
});

test.each([
  ['pursuit', 2, /Why.*aim-and-miss.*Pipeline.*sense.*share.*decide.*Sensed.*evader 0/],
  ['feed-fight-multiply', 1, /Why.*rules.*→/],
  ['boids', 1, /Why.*separation.*alignment.*cohesion/],
  ['tag', 2, /Why.*dynamics.*iRun/],
])('in %s the inspector says why', async (name, nth, reasons) => {
  const params = name === 'pursuit' ? { strategy: 'aim-and-miss' } : {};
  const { page, panel } = await viewer(
    await servedExample(name, { paused: true, seed: 1, params }),
  );
  for (const key of `...${']'.repeat(nth)}`) await page.keyboard.press(key);
  await poll(panel('Agent')).toMatch(reasons);
  expect(await page.locator('.lane').first().locator('.bead').count()).toBe(3);
});

test("a team's belief stands beside the truth, with its switches and their reasons", async () => {
  const { panel } = await viewer(await servedExample('pursuit', { seed: 3 }));
  await poll(panel('Teams')).toMatch(/pursuers aim-and-miss.*Belief about evader.*look-ahead\s✓/);
  await poll(panel('Switches')).toMatch(/direct → aim-and-miss.*look-ahead/);
});

test('pursuit is played with the arrow keys, and replays exactly', async () => {
  const { page, tick, click } = await viewer(await pincerView('pursuit', '--paused'));
  await click('Play it yourself');
  await page.getByText('Press an arrow key').waitFor();
  await page.keyboard.down('ArrowUp');
  await poll(tick).toBeGreaterThan(8);
  await page.keyboard.up('ArrowUp');
  await page.getByText('Ended at tick').waitFor();
  const [game] = (await exported(page, () => click('Save replay'))).games;
  const { snapshot } = replayed(pursuit, game);
  expect(game.commands[0]).toEqual({ tick: 1, name: 'steer', payload: { x: 0, y: 1 } });
  expect(snapshot.hash).toBe(game.hash);
  expect(snapshot.all(evader)[0].position.y).toBeGreaterThan(35);
  await click('Replay my last game');
  await page.getByText('matches the recorded run exactly').waitFor();
});

test('the study is six blind games, three of each strategy, exported with their replays', async () => {
  const { page, click, panel } = await viewer(
    await pincerView('pursuit', '--paused', '--set', 'pursuerSpeed=60'),
  );
  await click('Take the study: 6 games');
  for (let game = 1; game <= 6; game++) {
    await page.getByText(`Game ${game} of 6 · Press an arrow key`).waitFor();
    expect(await page.getByLabel('strategy').isVisible()).toBe(false);
    await untilSaid(page, 'Ended at tick', () => page.keyboard.down('ArrowRight'));
    await page.keyboard.up('ArrowRight');
  }
  const { games } = await exported(page, () => click('Export with the replays'));
  const direct = games.filter(({ params }) => params.strategy === 'direct');
  expect([games.length, direct.length]).toEqual([6, 3]);
  for (const game of games) {
    const { snapshot, metrics } = replayed(pursuit, game);
    expect([snapshot.hash, metrics]).toEqual([game.hash, game.metrics]);
    expect(await panel('Play')()).toContain(metrics.captureSeconds.toFixed(1));
  }
});

test('the user in tag is steered with the arrow keys', async () => {
  const { page, tick, click } = await viewer(
    await pincerView('tag', '--set', 'user=human', '--seed', '1'),
  );
  await page.keyboard.down('ArrowLeft');
  await poll(tick).toBeGreaterThan(10);
  const [game] = (await exported(page, () => click('Save replay'))).games;
  const { default: tag, player, USER } = await import('pincer/examples/tag');
  const [before, after] = [{ ...game, ticks: 0 }, game].map((each) => replayed(tag, each).snapshot);
  expect(after.hash).toBe(game.hash);
  expect(after.find(player, USER).position.x).toBeLessThan(before.find(player, USER).position.x);
});

test('an error shows with its tick and agent', async () => {
  const { page, click, panel } = await viewer((await served(drift, { params: { failAt: 3 } })).url);
  await poll(() => page.getByRole('alert').textContent()).toContain(
    'Tick 3, walker 2: <b>tripped</b>',
  );
  await click('Inspect walker 2');
  await poll(panel('Agent')).toContain('walker 2');
});

test('text from a model stays text', async () => {
  const markup = '<i class="made">x</i>';
  const odd = kind(markup, { position: vec2(), [markup]: markup });
  const named = model(markup, { [markup]: oneOf(markup) }, () => ({
    space: continuous({ size: [9, 9] }),
    setup: (world) => (world.spawn(odd), world.emit(markup, markup)),
    stages: [],
    metrics: { [markup]: () => 1 },
  }));
  const styled = view(named, {
    about: markup,
    looks: [look(odd, { colour: markup, label: () => markup })],
  });
  const { page, panel } = await viewer((await served(named, { view: styled, seed: markup })).url);
  await page.keyboard.press(']');
  for (const name of ['Agent', 'Metrics', 'Events', 'Parameters'])
    await poll(panel(name)).toContain(markup);
  expect(await page.locator('.made').count()).toBe(0);
});

const [node, scent] = [kind('node', { position: 0, health: oneOf('well', 'ill') }), layer('scent')];
const edges = Array.from({ length: 30 }, (_, i) => [i, (i * 7 + 1) % 30]);
test.each([
  [
    'a graph with a layer',
    {
      space: graph({ nodes: 30, edges }),
      setup: (world) => (world.populate(node, 40), scent.set(3, 1)),
    },
  ],
  [
    'agents with no position',
    { setup: (world) => world.populate(kind('voter', { yes: false }), 9) },
  ],
  [
    'a space with no edges',
    {
      setup: (world) =>
        world.spawn(kind('dot', { position: vec2() }), { position: { x: -1e4, y: 7 } }),
    },
  ],
  [
    'a crowd',
    {
      space: continuous({ size: [9, 9] }),
      setup: (world) => world.populate(kind('bee', { position: vec2(), heading: 1 }), 5000),
    },
  ],
])('%s is drawn with no view', async (_, definition) => {
  const { canvas } = await viewer((await served(model('bare', { stages: [], ...definition }))).url);
  await poll(() => coloursIn(canvas)).toBeGreaterThan(10);
});

test('it follows the system into the dark, and can be switched', async () => {
  const { url } = await served(drift, { seed: 1, paused: true });
  const [light, dark] = [await viewer(url), await viewer(url, { colorScheme: 'dark' })];
  await poll(async () => (await light.picture()) === (await dark.picture())).toBe(false);
  await dark.click('Switch between light and dark');
  await poll(async () => (await light.picture()) === (await dark.picture())).toBe(true);
});

test('a map is drawn with its regions, their holes and its roads', async () => {
  const square = (low, high) => [
    [low, low],
    [high, low],
    [high, high],
    [low, high],
  ];
  const file = {
    type: 'GeometryCollection',
    geometries: [
      { type: 'Polygon', coordinates: [square(500, 600), square(520, 540)] },
      {
        type: 'LineString',
        coordinates: [
          [520, 530],
          [540, 530],
        ],
      },
    ],
  };
  const town = geography(file, { projected: true });
  const space = town.space({ regions: town.regions(file), roads: town.roads(file) });
  const { url } = await served(model('town', { space, stages: [] }));
  const { canvas } = await viewer(url);
  // The darkest red of a few pixels round a place. The map fills the canvas's shorter side.
  const shadeAt = (x, y) =>
    canvas.evaluate(
      (element, [right, up]) => {
        const scale = (Math.min(element.width, element.height) - 44) / 105;
        const [left, top] = [element.width / 2 + right * scale, element.height / 2 - up * scale];
        const { data } = element.getContext('2d').getImageData(left - 4, top - 4, 8, 8);
        return Math.min(...data.filter((_, i) => i % 4 === 0));
      },
      [x - 550.5, y - 550.5],
    );
  const [hole, region, road] = [
    await shadeAt(525, 535),
    await shadeAt(575, 575),
    await shadeAt(525, 530),
  ];
  expect(region).toBeLessThan(hole);
  expect(road).toBeLessThan(region);
});
