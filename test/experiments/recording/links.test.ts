import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { McapStreamReader } from '@mcap/core';
import { chronological, kind, links, model, reference, resume, run, vec2 } from 'pincer';
import { loadCheckpoint, saveCheckpoint } from 'pincer/checkpoint';
import { frames } from 'pincer/live';
import { recordToEnd } from 'pincer/recording';
import { firstValueFrom } from 'rxjs';
import { expect, test } from 'vitest';

const bank = kind('bank', { position: vec2(), parent: reference() });
const peers = links('peers');
const loans = links('loans', { directed: true, fields: { amount: 0 } });

const lend = bank.does(({ act }) =>
  act((self) => {
    if (self.id > 0) return;
    loans.link(self, 1, { amount: self.world.time });
    self.world.emit('lent');
  }),
);
const market = model('market', {
  setup: (world) => {
    world.spawn(bank);
    world.spawn(bank, { position: { x: 3, y: 4 }, parent: 0 });
    peers.link(0, 1);
  },
  stages: [chronological(lend.every(0.75))],
});

const folder = () => mkdtempSync(join(tmpdir(), 'links-'));
const rowsOf = (file) => readFileSync(file, 'utf8').trim().split('\n');

test('links, references and the times of events are recorded, and go on after a checkpoint', async () => {
  const file = join(folder(), 'run.csv');
  const options = { fields: ['parent'], links: true, events: true };
  const first = run(market, { seed: 1, ticks: 1 });
  await recordToEnd(first, file, options);
  saveCheckpoint(first, `${file}.checkpoint`);
  const second = resume(market, loadCheckpoint(`${file}.checkpoint`), { ticks: 2 });
  const files = await recordToEnd(second, file, options);
  const table = (name) => rowsOf(files.find((path) => path.endsWith(`run.${name}csv`)));
  expect(table('').slice(0, 3)).toEqual(['tick,kind,agent,parent', '0,bank,0,', '0,bank,1,0']);
  expect(table('links.')).toEqual([
    'tick,links,from,to',
    '0,peers,0,1',
    '1,peers,0,1',
    '2,peers,0,1',
  ]);
  expect(table('links.loans.')).toEqual([
    'tick,links,from,to,amount',
    '1,loans,0,1,0.75',
    '2,loans,0,1,1.5',
  ]);
  expect(table('events.').slice(1)).toEqual(['1,0.75,lent,', '2,1.5,lent,']);
});

test('a set that starts empty can be chosen, but not by a name that may be misspelt', async () => {
  const file = join(folder(), 'loans.csv');
  const recording = (sets) =>
    recordToEnd(run(market, { seed: 1, ticks: 1 }), file, { links: sets });
  await expect(recording(['pears'])).rejects.toThrow('Did you mean "peers"?');
  await recording([loans]);
  expect(rowsOf(file)).toEqual(['tick,links,from,to,amount', '1,loans,0,1,0.75']);
});

test('an MCAP file has a topic for each set, and a line for each link', async () => {
  const file = join(folder(), 'run.mcap');
  await recordToEnd(run(market, { seed: 1, ticks: 1 }), file);
  const reader = new McapStreamReader();
  reader.append(readFileSync(file));
  const [topics, last] = [{}, {}];
  for (let record; (record = reader.nextRecord());)
    if (record.type === 'Channel') topics[record.id] = record.topic;
    else if (record.type === 'Message')
      last[topics[record.channelId]] = JSON.parse(Buffer.from(record.data));
  expect(last['/links/loans'].links).toEqual([
    { tick: 1, links: 'loans', from: 0, to: 1, amount: 0.75 },
  ]);
  expect(last['/scene'].entities[0].lines[0].points).toEqual([
    { x: 0, y: 0, z: 0 },
    { x: 3, y: 4, z: 0 },
  ]);
});

test('a frame has the links', async () => {
  const running = run(market, { seed: 1, ticks: 1 }).finish();
  const { to, columns } = (await firstValueFrom(running.world$.pipe(frames()))).links.loans;
  expect([...to, ...columns.amount]).toEqual([1, 0.75]);
});
