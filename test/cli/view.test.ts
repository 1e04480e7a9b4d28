import { readFileSync } from 'node:fs';
import { run } from 'pincer';
import { saveCheckpoint } from 'pincer/checkpoint';
import schelling from 'pincer/examples/schelling';
import { agentsOf } from 'pincer/live';
import { expect, test } from 'vitest';
import { loadSaved } from '../../src/live/server/saved.js';
import { folderWith, pincerView } from '../live/command.js';
import { watch } from '../live/support.js';

const [LAMPS, GAMES] = ['lamps.ts', 'lamps-games.json'].map((name) => `test/live/fixtures/${name}`);
const games = readFileSync(GAMES, 'utf8');

test("it serves a user's model with the view beside it, and replays a saved game", async () => {
  const viewer = watch(await pincerView(LAMPS, '--replay', GAMES, '--game', '2'));
  const { scene, frame, dress } = await viewer.until((latest) => latest.status.done && latest);
  expect([scene.about, scene.seed, dress.kinds.lamp.shape]).toEqual(['Three lamps.', '2', 'ring']);
  expect(agentsOf(frame, 'lamp').map(({ lit }) => lit)).toEqual([false, true, false]);
});

test("it replays an example's checkpoint, given only the file", async () => {
  const file = folderWith({})('town.checkpoint');
  saveCheckpoint(run(schelling, { seed: 5, ticks: 2 }).finish(), file);
  const { status } = await watch(await pincerView(file)).until((l) => l.status.done && l);
  expect(status).toMatchObject({ exact: true, ticks: [0, 2] });
});

test('a game that 0.1.0 saved replays exactly', async () => {
  const url = await pincerView('test/live/fixtures/pursuit-0.1.0-games.json');
  const { status } = await watch(url).until((latest) => latest.status.done && latest);
  expect(status).toMatchObject({ exact: true, ticks: [0, 20] });
});

test('--set goes before the parameters of the view', async () => {
  const url = await pincerView('schelling', '--set', 'size=small', '--seed', 's', '--paused');
  const { scene, status } = await watch(url).until((latest) => latest);
  expect([scene.params, scene.seed, status.playing]).toEqual([
    { size: 'small', steps: 100 },
    's',
    false,
  ]);
});

test('it plays tracks with their beliefs, roles and switches', async () => {
  const samples = ['library.json', 'tracks.csv'].map(
    (name) => `test/strategy/inference/samples/${name}`,
  );
  const viewer = watch(await pincerView(...samples));
  const { frame, reading } = await viewer.until((latest) => latest.status.done && latest);
  expect(agentsOf(frame, 'agent').map(({ role }) => role)).toEqual(['runner', 'runner', 'anchor']);
  expect(reading.teams.inference.beliefs['the team'].rush).toBeGreaterThan(0.9);
});

test('bad arguments are refused with the remedy', async () => {
  await expect(pincerView(GAMES)).rejects.toThrow('pincer view MODEL --replay');
  await expect(pincerView('schelling', '--replay', GAMES)).rejects.toThrow('not "schelling"');
  await expect(pincerView(GAMES, '--replay', GAMES)).rejects.toThrow('Name one saved run');
  await expect(pincerView('--seed', '1')).rejects.toThrow('need a model');
});

test('a file of games opens as Windows saves it', () => {
  const path = folderWith({
    'a.json': Buffer.from(`\ufeff${games.replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  expect(loadSaved(path('a.json'))).toEqual(loadSaved(GAMES));
});

test.each([
  ['tick,agent\n', 'This is no saved run'],
  [games.slice(0, 80), 'It is not valid JSON'],
  [games.replace('"version": 1', '"version": 2'), 'is in version 2'],
  [games.replace('"version": 1', '"version": "1"'), 'its version must be a number, not "1"'],
  [games.replace('"tick": 2', '"tick": -2'), 'games.1.commands.0.tick'],
])('a bad file of games is refused with the cause (%#)', (content, cause) => {
  expect(() => loadSaved(folderWith({ 'a.json': content })('a.json'))).toThrow(cause);
});
