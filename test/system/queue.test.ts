import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  jsonLines,
  launch,
  pincer,
  scratch,
  start,
  until,
} from '../experiments/recording/harness.js';
import { all, dice, DICE, linesOf, modelFile, sweep } from '../experiments/sweep/fixtures/built.js';

async function freePort() {
  const server = createServer();
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A Redis of this test's own. It keeps nothing on disk, so a restart loses everything. */
async function redisServer(...settings) {
  const port = await freePort();
  const args = [
    '--port',
    port,
    '--bind',
    '127.0.0.1',
    '--save',
    '',
    '--dir',
    scratch()(),
    ...settings,
  ];
  let server;
  const up = async () => {
    server = start('redis-server', args);
    await Promise.race([
      server.ended,
      until(() => server.heard.stdout.includes('Ready to accept')),
    ]);
  };
  const down = () => (server.child.kill('SIGKILL'), server.ended);
  await up();
  return { url: `redis://127.0.0.1:${port}`, up, down };
}

/** The settings that give the default user just these rights. */
const user = (rights) => ['--user', 'default', 'on', 'nopass', ...rights.split(' ')];

function client(url) {
  const redis = new Redis(url);
  onTestFinished(() => redis.disconnect());
  return redis;
}

async function worker(url, file = DICE) {
  const started = launch('worker', file, '--redis', url, '--workers', 1, '--lock', 2);
  await until(() => started.heard.stderr.includes('Waiting for runs'));
  return started;
}

it.each([
  ['sensitivity --range rate=0..1 --metric max(amount) --samples 4', 'indices.csv'],
  ['calibrate --range rate=0..1 --runs 1 --particles 50 --target TARGET', 'posterior.csv'],
  ['sweep --every 5 --precision amount=0.8', 'series.csv'],
])('pincer %s gives the same through a queue', async (line, file) => {
  const [{ url }, path] = [await redisServer(), scratch()];
  writeFileSync(path('data.csv'), 'tick,amount\n2,67\n5,37\n');
  const [command, ...own] = line.split(' ').map((one) => one.replace('TARGET', path('data.csv')));
  const decay = 'test/experiments/studies/fixtures/decay.js';
  const args = [command, decay, ...own, '--set', 'shocks=1', '--seed', 1, '--out'];
  await worker(url, decay);
  await pincer(...args, path('far'), '--redis', url);
  await pincer(...args, path('near'));
  expect(linesOf(path('far', file))).toEqual(linesOf(path('near', file)));
  expect(linesOf(path('far', file)).length).toBeGreaterThan(1);
});

/** A sweep of twelve runs, whose fifth waits until `release` is called. */
function pausedSweep(url) {
  const path = scratch();
  const params = { log: path('log'), pause: 5 };
  const args = [
    'sweep',
    DICE,
    '--vary',
    'sides=1..12',
    '--seed',
    'q',
    '--set',
    `log=${params.log}`,
    '--set',
    'pause=5',
  ];
  const again = () => launch(...args, '--redis', url, '--out', path('study'), '--json');
  const begun = () => linesOf(params.log).filter((sides) => sides === '5').length;
  async function check({ ended }) {
    const { code, stdout } = await ended;
    const expected = await all(sweep(dice, { vary: { sides: { from: 1, to: 12 } }, seed: 'q' }));
    expect([code, ...jsonLines(stdout).map(({ hash }) => hash)]).toEqual([
      0,
      ...expected.map(({ hash }) => hash),
    ]);
    expect(linesOf(path('study', 'runs.jsonl'))).toHaveLength(12);
  }
  return {
    sweeping: again(),
    again,
    begun,
    check,
    release: () => writeFileSync(path('log.go'), ''),
  };
}

describe('a queue', () => {
  it('gives what one thread gives, with odd numbers and failures', async () => {
    const { url } = await redisServer();
    await worker(url);
    const vary = { sides: [5, 6, 7], bonus: [-0, Infinity], trouble: ['none', 'throws'] };
    const plan = { vary, runs: 100, seed: 2 };
    const queued = await all(sweep(DICE, { ...plan, redis: url, workers: 1 }));
    expect(queued).toHaveLength(1200);
    expect(queued).toEqual(await all(sweep(DICE, { ...plan, workers: 1 })));
  });

  it('runs a run once, though it is busy for longer than its lock', async () => {
    const { url } = await redisServer();
    await Promise.all([worker(url), worker(url)]);
    const { sweeping, begun, release, check } = pausedSweep(url);
    await until(begun);
    await sleep(7000);
    release();
    await check(sweeping);
    expect(begun()).toBe(1);
  });

  it('retries the run of a killed worker, and stores it once', async () => {
    const { url } = await redisServer();
    const doomed = await worker(url);
    const { sweeping, begun, release, check } = pausedSweep(url);
    await until(begun);
    // Both ends renew the queue's keys meanwhile, which must not put off the search for lost runs.
    await sleep(5000);
    doomed.child.kill('SIGKILL');
    await doomed.ended;
    release();
    await worker(url);
    await check(sweeping);
    expect(begun()).toBe(2);
  });

  it.each([
    ['loses its data', []],
    ['keeps its data', ['--appendonly', 'yes', '--appendfsync', 'always']],
  ])('outlasts a restart of Redis that %s', async (_, settings) => {
    const redis = await redisServer(...settings);
    await worker(redis.url);
    const { sweeping, begun, release, check } = pausedSweep(redis.url);
    await until(begun);
    await redis.down();
    await until(() => sweeping.heard.stderr.includes('Lost Redis'));
    release();
    await redis.up();
    await check(sweeping);
  });

  it('collects, on resuming, what the workers did after the sweep was killed', async () => {
    const { url } = await redisServer();
    await worker(url);
    const { sweeping, again, begun, release, check } = pausedSweep(url);
    await until(begun);
    sweeping.child.kill('SIGKILL');
    await sweeping.ended;
    release();
    await check(again());
    // The sweep itself repeats the first result that it has from the worker.
    expect(begun()).toBeLessThanOrEqual(2);
  });

  it('gives no run to a worker with a different version of the model', async () => {
    const { url } = await redisServer();
    const path = scratch();
    writeFileSync(path('dice.js'), readFileSync(DICE, 'utf8').replace('1 + world', '2 + world'));
    const stale = await worker(url, path('dice.js'));
    const { sweeping, again, begun, release, check } = pausedSweep(url);
    release();
    expect(await sweeping.ended).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('Every worker refuses'),
    });
    expect(stale.heard.stderr).toContain('Refusing a sweep of a different version');
    expect(begun()).toBe(0);
    await worker(url);
    await check(again());
  });

  it('has a worker refuse a job that names a file, or another version', async () => {
    const { url } = await redisServer();
    await worker(url);
    const connection = new Redis(url);
    const [name] = await connection.pubsub('CHANNELS', 'pincer-dice-*');
    const queue = new Queue(name, { connection });
    onTestFinished(() => queue.close().then(() => connection.disconnect()));
    const good = {
      protocol: 2,
      version: name.split('-').at(-1),
      timeout: 9,
      job: { seed: '1', params: {} },
    };
    const orders = [{ ...good, model: DICE }, { ...good, version: 'other' }, good];
    const jobs = await queue.addBulk(
      orders.map((order) => ({ name: 'run', data: JSON.stringify(order) })),
    );
    await until(() => jobs[2].isCompleted());
    const reasons = await Promise.all(
      jobs.map(async ({ id }) => (await queue.getJob(id)).failedReason),
    );
    expect(reasons).toEqual([
      expect.stringMatching(/refused.*model/),
      expect.stringMatching(/different version/),
      undefined,
    ]);
  });

  it('stops on Ctrl-C while Redis is down', async () => {
    const redis = await redisServer();
    const idle = await worker(redis.url, 'schelling');
    const { sweeping } = pausedSweep(redis.url);
    await until(() => sweeping.heard.stderr.includes('No worker has "dice"'));
    await redis.down();
    await until(() => sweeping.heard.stderr.includes('Lost Redis'));
    for (const { child } of [sweeping, idle]) child.kill('SIGINT');
    expect([(await sweeping.ended).code, (await idle.ended).code]).toEqual([130, 130]);
  });

  it('names a Redis that turns it away, but not the password', async () => {
    const redis = await redisServer('--requirepass', 'right');
    const url = redis.url.replace('//', '//:mistaken@');
    const refused = await pincer('worker', DICE, '--redis', url);
    await redis.down();
    const absent = await pincer('sweep', DICE, '--redis', url, '--out', scratch()('study'));
    for (const { code, stderr } of [refused, absent]) {
      expect([code, stderr]).toEqual([
        1,
        expect.stringMatching(/^pincer: Cannot use Redis at 127/),
      ]);
      expect(stderr).not.toContain('mistaken');
    }
  });

  it.each([
    ['is a cluster', ['--cluster-enabled', 'yes', '--cluster-port', freePort], '', /is a cluster/],
    ['runs no scripts', user('~* &* +@all -@scripting'), '', /NOPERM.*eval/],
    ['allows no channels', user('~* resetchannels +@all'), '', /NOPERM.*channel/],
    ['allows other keys', user('~app:* &* +@all'), '', /NOPERM.*key/],
    ['lacks the database', [], '/99', /out of range/],
    ['is given a name for one', [], '/jobs', /number of a database/],
  ])('tells both ends of a Redis that %s', async (_, settings, database, message) => {
    const given = await Promise.all(settings.map((one) => (one === freePort ? one() : one)));
    const url = (await redisServer(...given)).url + database;
    for (const command of [['worker'], ['sweep', '--out', scratch()('study')]])
      expect(await pincer(...command, DICE, '--redis', url)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(message),
      });
  });

  it('stops both ends when Redis begins to refuse them', async () => {
    const { url } = await redisServer();
    const [idle, { sweeping }] = [await worker(url, 'schelling'), pausedSweep(url)];
    await until(() => sweeping.heard.stderr.includes('No worker has'));
    await client(url).acl('SETUSER', 'default', '-@scripting', '-expire');
    for (const { ended } of [idle, sweeping])
      expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('NOPERM') });
  });

  it('tells both ends that their databases differ, and works in any one', async () => {
    const { url } = await redisServer(...user('~bull:pincer-* resetchannels &pincer-* +@all'));
    const elsewhere = await worker(`${url}/1`);
    const { sweeping, again, release, check } = pausedSweep(`${url}/2`);
    release();
    expect(await sweeping.ended).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Every worker refuses.*another database of Redis than 2/),
    });
    expect(elsewhere.heard.stderr).toMatch(/database 2 .* has database 1/);
    await worker(`${url}/2`);
    await check(again());
  });

  it('sends the name of a rediss:// server', async () => {
    const names = [];
    const server = createTlsServer({
      SNICallback: (name, done) => (names.push(name), done(new Error('No certificate'))),
    });
    await new Promise((listening) => server.listen(0, 'localhost', listening));
    onTestFinished(() => void server.close());
    await pincer('worker', DICE, '--redis', `rediss://localhost:${server.address().port}`);
    expect(names[0]).toBe('localhost');
  });

  it("leaves no key that never expires, not even an old queue's, and spares others'", async () => {
    const { url } = await redisServer();
    const redis = client(url);
    const [old, foreign] = [`bull:pincer-old-${'a'.repeat(32)}:meta`, 'bull:mail:meta'];
    await redis.mset(old, 1, foreign, 1);
    await all(sweep(DICE, { runs: 3, redis: url, workers: 1 }));
    const lasting = async () => {
      const keys = await redis.keys('*');
      const lives = await Promise.all(keys.map((key) => redis.ttl(key)));
      return keys.filter((_, i) => lives[i] === -1);
    };
    expect(await lasting()).toEqual([foreign]);

    const { sweeping } = pausedSweep(url);
    await until(() => sweeping.heard.stderr.includes('No worker has'));
    sweeping.child.kill('SIGKILL');
    await sweeping.ended;
    expect(await lasting()).toEqual([foreign]);
  });

  it('names a worker that has other data than the sweep', async () => {
    const { url } = await redisServer();
    const path = scratch();
    const file = modelFile(
      '{ ...still, metrics: { price: () => price } }',
      `const price = +readFileSync(${JSON.stringify(path('price'))}, 'utf8');`,
    );
    writeFileSync(path('price'), '5');
    const stale = await worker(url, file);
    writeFileSync(path('price'), '9');
    await expect(all(sweep(file, { runs: 50, redis: url }))).rejects.toThrow(
      `was 5, and is now 9. The worker ${stale.child.pid}@`,
    );
  });
});
