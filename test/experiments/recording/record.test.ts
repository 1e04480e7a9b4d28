import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { kind, model, run, vec2 } from 'pincer';
import { record, recordToEnd } from 'pincer/recording';
import { take } from 'rxjs';
import { describe, expect, it, vi } from 'vitest';
import { ant, colony, history, nest } from './fixtures/colony.js';
import { duck, jsonLines, launch, MAIN, pincer, scratch, start } from './harness.js';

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

describe.each(['csv', 'parquet', 'jsonl'])('a recording in %s', (format) => {
  const read = READERS[format];

  it('replaces all of an earlier recording, and nothing else', async () => {
    const path = scratch();
    const named = (table = '') => path(`r${table}.${format}`);
    const all = { metrics: true, agents: true, events: true };
    const earlier = await recordToEnd(run(colony, { params: { crumbs: true } }), named(), all);
    expect(earlier).toContain(named('.agents.crumb'));
    copyFileSync(named('.agents'), named('.agents.backup'));
    writeFileSync(named('.links'), 'precious');
    const apart = await recordToEnd(run(colony), named('.agents.ant'), { agents: [ant] });
    const own = await recordToEnd(run(colony), named(), { ...all, agents: false, overwrite: true });
    expect(readdirSync(path()).map((name) => path(name))).toEqual(
      [...own, ...apart, named('.agents.backup'), named('.links')].sort(),
    );
  });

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
      'ulimit -f 1000; exec "$@"',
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
    expect(rows.at(-1).tick).toBeGreaterThan(0);
    expect(rows).toHaveLength(1000 * (rows.at(-1).tick + 1));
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

  it('says when no event had a type that was asked for', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    await recordToEnd(run(colony), scratch()('r.csv'), { events: ['rest', 'fuond'] });
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/"fuond".*Did you mean "found"/)]]);
    warn.mockRestore();
  });

  it("writes infinity with an exponent that Arrow's JSON reader takes", async () => {
    const file = scratch()('r.jsonl');
    const odd = model('odd', {
      stages: [],
      metrics: { up: () => Infinity, down: () => -Infinity },
    });
    await recordToEnd(run(odd, { ticks: 0 }), file);
    expect(readFileSync(file, 'utf8')).toBe('{"tick":0,"time":0,"up":2e308,"down":-2e308}\n');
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
    await refuses('r.xlsx', {}, '.csv, .jsonl, .ndjson, .parquet, .mcap');
    await refuses('r.csv', { metrics: ['easy'] }, 'Did you mean "east"?');
    await refuses('r.csv', { agents: ['ants'] }, 'Did you mean "ant"?');
    await refuses('r.csv', { fields: ['jobs'] }, 'Did you mean "job"?');
    await refuses('r.csv', { feilds: [] }, 'Did you mean "fields"?');
    await refuses('r.csv', { agents: false, fields: ['job'] }, 'Leave out agents: false');
    await refuses('r.csv', { every: 0 }, '1 or more');
    expect(readdirSync(path())).toEqual(['r.events.csv']);
    await recordToEnd(run(colony), path('r.events.csv'), { overwrite: true });
    expect(readFileSync(path('r.events.csv'), 'utf8')).toMatch(/^tick,time,east,busy\n/);
  });

  it('holds its memory over 500,000 ticks, and over 1,000 runs', async () => {
    const path = scratch();
    const { stdout } = await start(process.execPath, [
      '--expose-gc',
      'test/experiments/recording/fixtures/heap.js',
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
      's 0,s 3,s 5,s_r1 0,s_r1 3,s_r1 5',
    );
    expect([rows[2], rows[5]]).toMatchObject(jsonLines(stdout).map(({ metrics }) => metrics));
    expect(existsSync(`${file}.meta.json`)).toBe(true);
  });

  it('gives the seeds 123 and 123_r1 one type, however many rows come between them', async () => {
    const file = scratch()('r.csv');
    await pincer(
      'run',
      'schelling',
      '--seed',
      123,
      '--runs',
      2,
      '--set',
      'steps=30',
      '--agents',
      '--out',
      file,
    );
    expect(
      await duck(`select seed, replication, count(*) as n from '${file}' group by all order by 2`),
    ).toEqual([
      { seed: "'123", replication: 0, n: 31_000 },
      { seed: '123_r1', replication: 1, n: 31_000 },
    ]);
  });

  it('writes tracks as in the sample of version 1, which pincer infer reads', async () => {
    const path = scratch();
    const scout = kind('scout', { position: vec2() });
    const patrol = model('patrol', {
      setup: (world) => world.populate(scout, 2, { position: { x: 0, y: 0 } }),
      stages: [scout.does(({ act }) => act((self) => self.moveBy({ x: 0.5, y: 0 })))],
    });
    const state = ({ position }) => (position.x < 1 ? 'home' : 'away');
    await recordToEnd(run(patrol, { ticks: 5 }), path('t.csv'), { labels: { state } });
    const sample = 'test/experiments/recording/fixtures/version-1.csv';
    expect(readFileSync(path('t.csv'), 'utf8')).toBe(readFileSync(sample, 'utf8'));

    const toward = (away) => ({ home: { home: 1 - away, away }, away: { home: 1 - away, away } });
    const policies = { roam: toward(0.9), stay: toward(0.1) };
    const strategies = { rush: ['roam', 'roam'], hold: ['stay', 'stay'] };
    writeFileSync(path('library.json'), JSON.stringify({ version: 1, policies, strategies }));
    const { stdout } = await pincer('infer', path('library.json'), sample, '--json');
    expect(jsonLines(stdout).at(-1).belief.rush).toBeGreaterThan(0.8);
  });

  it('ends when its reader goes away', async () => {
    const { child, ended } = launch('run', 'wolf-sheep', '--runs', 1e9, '--json');
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await ended).toMatchObject({ code: 0, stderr: '' });
  });
});
