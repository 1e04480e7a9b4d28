import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { McapIndexedReader, McapStreamReader, TempBuffer } from '@mcap/core';
import { Ajv } from 'ajv';
import { continuous, kind, model, oneOf, run, vec2 } from 'pincer';
import { record, recordToEnd } from 'pincer/recording';
import { take } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { duck, jsonLines, launch, MAIN, pincer, scratch, start } from './harness.js';

const foxglove = createRequire(import.meta.url)('@foxglove/schemas/jsonschema');
const NAMES = ['plain', 'a,b', 'say "hi"', 'two\nlines', 'ünï 🐑', '', ' padded '];
const ODD = [-0, 1e-320, 1.7976931348623157e308, Infinity, -Infinity, 0.1 + 0.2, 0];

const ant = kind('ant', {
  position: vec2(),
  odd: 0,
  name: '',
  busy: false,
  job: oneOf('dig', 'guard'),
});
const nest = kind('nest', { position: vec2(), stock: [1, 2] });
const crumb = kind('crumb', { position: vec2(), mass: 2 });

const colony = model('colony', { ants: 7, last: 9, crumbs: false }, ({ ants, last, crumbs }) => ({
  space: continuous({ size: [10, 10], wrap: true }),
  step: 0.1,
  setup: (world) => {
    world.populate(ant, ants, (i) => ({ odd: ODD[i % 7], name: NAMES[i % 7] }));
    world.spawn(nest);
  },
  stages: [
    ant.does(({ act }) =>
      act((self) => {
        self.moveBy({ x: self.random.normal(), y: 0.3 });
        self.busy = self.random.chance(0.5);
        self.job = self.busy ? 'dig' : 'guard';
      }),
    ),
    (world) => {
      if (world.tick % 2 === 1) world.emit('found', { at: world.tick, note: 'a "b"' });
      if (world.tick === 4) world.emit('rest');
      if (crumbs && world.tick === 5) world.spawn(crumb);
    },
  ],
  until: ({ tick }) => tick === last,
  metrics: {
    east: (world) => world.mean(ant, 'position').x,
    busy: (world) => world.sum(ant, 'busy'),
  },
}));

function history(params = {}) {
  const snapshots = [];
  const running = run(colony, { seed: 5, params });
  running.world$.subscribe((snapshot) => snapshots.push(snapshot));
  return { snapshots, running: running.finish() };
}

const antRows = (snapshots) =>
  snapshots.flatMap((snapshot) =>
    snapshot.all(ant).map(({ id, kind, position: { x, y }, ...fields }) => ({
      ...{ tick: snapshot.tick, kind, agent: id, 'position.x': x, 'position.y': y },
      ...fields,
    })),
  );

const READERS = {
  csv: (file) => duck(`from read_csv('${file}', allow_quoted_nulls = false)`),
  parquet: (file) => duck(`from '${file}'`),
  jsonl: async (file) => jsonLines(readFileSync(file, 'utf8')),
};

async function messagesOf(file) {
  const reader = await McapIndexedReader.Initialize({
    readable: new TempBuffer(readFileSync(file)),
  });
  const messages = [];
  for await (const { channelId, logTime, data } of reader.readMessages()) {
    const { topic } = reader.channelsById.get(channelId);
    messages.push({ topic, logTime, value: JSON.parse(Buffer.from(data).toString()) });
  }
  return { reader, messages };
}

describe.each(['csv', 'parquet', 'jsonl'])('a recording in %s', (format) => {
  const read = READERS[format];

  it('is read back exactly by an independent reader', async () => {
    const path = scratch();
    const options = { metrics: true, agents: [ant], events: true };
    await recordToEnd(run(colony, { seed: 5 }), path(`r.${format}`), options);
    const { snapshots, running } = history();
    expect(await read(path(`r.${format}`))).toEqual(
      snapshots.map((one) => ({ tick: one.tick, time: one.time, ...running.measure(one) })),
    );
    expect(await read(path(`r.agents.${format}`))).toEqual(antRows(snapshots));
    const events = await read(path(`r.events.${format}`));
    expect(events.map(({ tick, type }) => `${tick} ${type}`).join()).toBe(
      '1 found,3 found,4 rest,5 found,7 found,9 found',
    );
    const data = { at: 3, note: 'a "b"' };
    expect([events[1].data, events[2].data]).toEqual([
      format === 'jsonl' ? data : JSON.stringify(data),
      null,
    ]);
  });

  it('says what made it', async () => {
    const file = scratch()(`r.${format}`);
    await recordToEnd(run(colony, { seed: 'x', params: { ants: 2 } }), file);
    const text =
      format === 'parquet'
        ? (await duck(`select decode(value) as text from parquet_kv_metadata('${file}')`))[0].text
        : readFileSync(`${file}.meta.json`, 'utf8');
    const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
    const params = { ants: 2, last: 9, crumbs: false };
    expect(JSON.parse(text)).toMatchObject({
      version: 1,
      pincer: version,
      model: 'colony',
      params,
      seed: 'x',
    });
  });

  it('gives kinds shared columns, and a file of its own to one that comes late', async () => {
    const path = scratch();
    const files = await recordToEnd(
      run(colony, { params: { crumbs: true } }),
      path(`r.${format}`),
      { agents: true },
    );
    const rows = await read(path(`r.${format}`));
    expect(rows[0]).toMatchObject({ kind: 'ant', stock: null });
    expect(rows[7]).toMatchObject({
      kind: 'nest',
      job: null,
      stock: format === 'jsonl' ? [1, 2] : '[1,2]',
    });
    expect(files).toContain(path(`r.agents.crumb.${format}`));
    expect(await read(files.at(-1))).toMatchObject(
      [5, 6, 7, 8, 9].map((tick) => ({ tick, mass: 2 })),
    );
  });

  it('holds whole ticks when the disk fills up', async () => {
    const file = scratch()(`r.${format}`);
    const args = [
      'run',
      'schelling',
      '--set',
      'steps=100000',
      '--fields',
      'position',
      '--out',
      file,
    ];
    const { code, stderr } = await start('sh', [
      '-c',
      'ulimit -f 2000; exec "$@"',
      'sh',
      process.execPath,
      MAIN,
      ...args,
    ]).ended;
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^pincer: Could not write.*readable.\n$/),
    ]);
    const rows = await read(file);
    expect(rows.at(-1).tick).toBeGreaterThan(5);
    expect(rows).toHaveLength(1000 * (rows.at(-1).tick + 1));
  });
});

describe('a recording in MCAP', () => {
  it("fits Foxglove's schemas and its own, and holds the run", async () => {
    const file = scratch()('r.mcap');
    const options = { metrics: true, events: true, fields: ['job', 'stock'] };
    await recordToEnd(run(colony, { seed: 5 }), file, options);
    const { reader, messages } = await messagesOf(file);
    const schemas = {};
    for (const { topic, schemaId } of reader.channelsById.values()) {
      const { name, data } = reader.schemasById.get(schemaId);
      schemas[name] = JSON.parse(Buffer.from(data).toString());
      const validate = new Ajv({ strict: false }).compile(schemas[name]);
      const own = messages.filter((message) => message.topic === topic);
      expect(own).toHaveLength(topic === '/events' ? 6 : 10);
      for (const { value } of own) expect(validate(value) || validate.errors).toBe(true);
      expect(validate([])).toBe(false);
    }
    expect(schemas['foxglove.SceneUpdate']).toEqual(foxglove.SceneUpdate);
    expect(schemas['foxglove.Log']).toEqual(foxglove.Log);

    const { running } = history();
    const last = (topic) => messages.findLast((message) => message.topic === topic);
    expect(last('/scene').logTime).toBe(900_000_000n);
    expect(last('/scene').value.entities[0].spheres.map(({ pose }) => pose.position)).toEqual(
      running.snapshot.all(ant).map(({ position }) => ({ ...position, z: 0 })),
    );
    expect(last('/metrics').value).toMatchObject(running.metrics);
    expect(last('/agents/nest').value.agents).toEqual([
      { tick: 9, kind: 'nest', agent: 7, stock: '[1,2]' },
    ]);
    for await (const { metadata } of reader.readMetadata()) schemas.about = metadata;
    expect(schemas.about.get('seed')).toBe('5');
  });

  it('is indexed across chunks, and whole before it is closed', async () => {
    const file = scratch()('r.mcap');
    const running = run(colony, { params: { ants: 3000, last: 100 } });
    running.world$.pipe(record(running, file)).subscribe();
    running.step(20);
    const { reader, messages } = await messagesOf(file);
    expect(reader.chunkIndexes.length).toBeGreaterThan(1);
    expect(reader.statistics.messageCount).toBe(BigInt(messages.length));
    const stream = new McapStreamReader();
    stream.append(readFileSync(file));
    let count = 0;
    for (let entry; (entry = stream.nextRecord());) if (entry.type === 'Message') count++;
    expect([stream.done(), count]).toEqual([true, messages.length]);
    running.stop();
  });
});

describe('record', () => {
  it('passes snapshots on, and closes the file on unsubscribing', async () => {
    const file = scratch()('r.parquet');
    const running = run(colony, { seed: 5 });
    const seen = [];
    running.world$
      .pipe(record(running, file, { metrics: ['busy'] }), take(4))
      .subscribe(({ tick }) => seen.push(tick));
    expect(running.finish().snapshot.hash).toBe(history().running.snapshot.hash);
    expect((await READERS.parquet(file)).map(({ tick }) => tick)).toEqual(seen);
    expect(seen).toEqual([0, 1, 2, 3]);
  });

  it('samples every few ticks and the last, but keeps each event', async () => {
    const path = scratch();
    await recordToEnd(run(colony), path('r.jsonl'), { metrics: true, events: ['found'], every: 4 });
    const ticks = async (name) => (await READERS.jsonl(path(name))).map(({ tick }) => tick);
    expect(await ticks('r.jsonl')).toEqual([0, 4, 8, 9]);
    expect(await ticks('r.events.jsonl')).toEqual([1, 3, 5, 7, 9]);
  });

  it('keeps text as text in a spreadsheet', async () => {
    const file = scratch()('r.csv');
    const labels = {
      '=head': () => '=1+1',
      at: () => '@SUM(A1)',
      minus: () => '-x',
      semi: () => 'a;=2',
    };
    await recordToEnd(run(colony, { ticks: 0 }), file, { agents: [nest], fields: [], labels });
    expect(readFileSync(file, 'utf8')).toBe(
      `tick,kind,agent,'=head,at,minus,semi\n0,nest,7,'=1+1,'@SUM(A1),'-x,"a;=2"\n`,
    );
  });

  it('keeps the rows before a label that throws', async () => {
    const file = scratch()('r.parquet');
    const state = (agent, { tick }) => (tick === 3 && agent.id === 4 ? agent.no.such : 'fine');
    await expect(
      recordToEnd(run(colony), file, { agents: [ant], labels: { state } }),
    ).rejects.toThrow(TypeError);
    expect(await READERS.parquet(file)).toHaveLength(3 * 7);
  });

  it('refuses bad options and existing files before it writes anything', async () => {
    const path = scratch();
    writeFileSync(path('r.events.csv'), 'precious');
    const refuses = (name, options, message) =>
      expect(recordToEnd(run(colony), path(name), options)).rejects.toThrow(message);
    await refuses('r.csv', { metrics: true, events: true }, 'r.events.csv exists already');
    await refuses('r.xlsx', {}, '.csv, .jsonl, .parquet or .mcap');
    await refuses('r.csv', { metrics: ['easy'] }, 'Did you mean "east"?');
    await refuses('r.csv', { agents: ['ants'] }, 'Did you mean "ant"?');
    await refuses('r.csv', { fields: ['jobs'] }, 'Did you mean "job"?');
    await refuses('r.csv', { feilds: [] }, 'Did you mean "fields"?');
    await refuses('r.csv', { every: 0 }, '1 or more');
    expect(readdirSync(path())).toEqual(['r.events.csv']);
    await recordToEnd(run(colony), path('r.events.csv'), { overwrite: true });
    expect(readFileSync(path('r.events.csv'), 'utf8')).toMatch(/^tick,time,east,busy\n/);
  });

  it('holds its memory over 500,000 ticks, and over 1,000 runs', async () => {
    const path = scratch();
    const { stdout } = await start(process.execPath, [
      '--expose-gc',
      'test/recording/fixtures/heap.js',
      path(),
    ]).ended;
    const { longRun, manyRuns } = JSON.parse(stdout);
    expect(longRun).toBeLessThan(2e6);
    expect(manyRuns).toBeLessThan(2e6);
    expect(await duck(`select count(*) as rows from '${path('long.csv')}'`)).toEqual([
      { rows: 500_001 },
    ]);
  });
});

describe('pincer run', () => {
  it('records replications in one file, each row with its seed', async () => {
    const file = scratch()('deep', 'r.csv');
    const { stdout } = await pincer(
      'run',
      'wolf-sheep',
      '--seed',
      's',
      '--runs',
      2,
      '--ticks',
      5,
      '--every',
      3,
      '--out',
      file,
      '--json',
    );
    const rows = await READERS.csv(file);
    expect(rows.map(({ seed, tick }) => `${seed} ${tick}`).join()).toBe(
      's 0,s 3,s 5,s/1 0,s/1 3,s/1 5',
    );
    expect([rows[2], rows[5]]).toMatchObject(jsonLines(stdout).map(({ metrics }) => metrics));
    expect(existsSync(`${file}.meta.json`)).toBe(true);
  });

  it('ends when its reader goes away', async () => {
    const { child, ended } = launch('run', 'wolf-sheep', '--runs', 1e9, '--json');
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await ended).toMatchObject({ code: 0, stderr: '' });
  });
});
