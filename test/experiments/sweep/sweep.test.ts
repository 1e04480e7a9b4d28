import {
  appendFileSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { describe, expect, it } from 'vitest';
import { duck, jsonLines, launch, pincer, scratch, until } from '../recording/harness.js';
import { all, dice, DICE, linesOf, modelFile, readManifest, run, sweep } from './fixtures/built.js';

describe('sweep', () => {
  it('gives the same on one worker, on two and from its store, as run() does', async () => {
    const path = scratch();
    const plan = { vary: { sides: [3, 4, 5], bonus: [-0, Infinity] }, runs: 3, seed: 1 };
    const one = await all(sweep(DICE, { ...plan, workers: 1, out: path('one') }));
    expect(await all(sweep(DICE, { ...plan, workers: 2, out: path('two') }))).toEqual(one);
    expect(await all(sweep(DICE, { ...plan, out: path('two') }))).toEqual(one);
    expect(linesOf(path('two', 'runs.jsonl'))).toHaveLength(18);
    expect(linesOf(path('one', 'results.csv'))).toEqual(linesOf(path('two', 'results.csv')));
    const rows = await duck(`from '${path('two', 'results.csv')}'`);
    expect(rows).toHaveLength(18);
    one.forEach(({ seed, params, hash, metrics }, i) => {
      const alone = run(dice, { seed, params }).finish();
      expect({ hash, metrics }).toEqual({ hash: alone.snapshot.hash, metrics: alone.metrics });
      expect(rows[i]).toMatchObject({ seed, sides: params.sides, hash, ...metrics });
    });
  });

  it('records a run that throws, hangs or takes its thread down, and goes on', async () => {
    const vary = { trouble: ['throws', 'hangs', 'exits'], sides: [7, 8] };
    const results = await all(sweep(DICE, { vary, workers: 1, timeout: 1.5 }));
    expect(results.map(({ status }) => status).join()).toBe(
      'failed,ended,timed-out,ended,failed,ended',
    );
    expect(results[0].error).toBe('Tick 0: =<b>cracked</b>');
    expect(results[4].error).toMatch(/thread died.*3/);
  });

  it('resumes only the same study, and reruns it from its manifest', async () => {
    const path = scratch();
    const [file, out] = [path('dice.js'), path('study')];
    copyFileSync(DICE, file);
    const plan = { vary: { sides: [2, 3] }, workers: 1 };
    const first = await all(sweep(file, { ...plan, out }));
    const manifest = readManifest(path('study', 'manifest.json'));
    appendFileSync(file, '// A comment changes nothing.\n');
    expect(await all(sweep(manifest, { workers: 1 }))).toEqual(first);

    await expect(all(sweep(file, { ...plan, out, seed: 'new' }))).rejects.toThrow(
      'made with the seed',
    );
    await expect(all(sweep(file, { ...plan, out, ticks: 1 }))).rejects.toThrow('no tick limit');
    writeFileSync(file, readFileSync(DICE, 'utf8').replace('1 + world', '2 + world'));
    await expect(all(sweep(file, { ...plan, out }))).rejects.toThrow(
      'another version of model "dice"',
    );
    await expect(all(sweep(manifest))).rejects.toThrow('another version of model "dice"');
    expect(readManifest(path('study', 'manifest.json'))).toEqual(manifest);

    writeFileSync(path('results.csv'), 'precious');
    await expect(all(sweep(DICE, { out: path() }))).rejects.toThrow('no sweep to resume');
    expect(() => readManifest(path('results.csv'))).toThrow('This is no manifest');
  });

  it('gives the parameters of the file as it is now, in a process that swept it before', async () => {
    const file = modelFile('{ x: 1 }, ({ x }) => ({ ...still, metrics: { x: () => x } })');
    await all(sweep(file));
    writeFileSync(file, readFileSync(file, 'utf8').replace('x: 1', 'x: 2'));
    expect(await all(sweep(file))).toMatchObject([{ params: { x: 2 }, metrics: { x: 2 } }]);
  });

  it('gives a hang or a throw in any part of a model to the run that had it', async () => {
    const file = modelFile(`{ at: '', by: '' }, ({ at, by }) => {
      const pass = (place) => {
        if (place !== at) return 1;
        while (by === 'hang');
        if (by === 'exit') process.exit(0);
        if (by === 'throw') throw Object.create(null);
        return Promise.reject(new Error('late')), 1;
      };
      pass('build');
      return { stages: [], until: () => !!pass('until'), metrics: { one: () => pass('metric') } };
    }`);
    const vary = { by: ['hang', 'exit', 'throw', 'reject'], at: ['build', 'until', 'metric', ''] };
    const results = await all(sweep(file, { vary, workers: 2, timeout: 1.5 }));
    expect(results.map(({ status }) => status)).toEqual(
      vary.by.flatMap((by) => [...Array(3).fill(by === 'hang' ? 'timed-out' : 'failed'), 'ended']),
    );
  });

  it.each([
    ['for (;;);', /Could not load .*model.mjs\. It had not ended/],
    ['process.exit(0);', /Could not load .*model.mjs\. Its thread died/],
    ['null.x;', /TypeError[^]*model.mjs:2/],
  ])('names a model that meets %s as it loads, and leaves no folder', async (prelude, message) => {
    const out = scratch()('study');
    const ended = await pincer('sweep', modelFile('still', prelude), '--timeout', 1, '--out', out);
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect(existsSync(out)).toBe(false);
  });

  it('refuses a second sweep into a folder, until the first has stopped', async () => {
    const path = scratch();
    const plan = { vary: { sides: [2, 3] }, params: { log: path('log'), pause: 2 }, workers: 1 };
    const options = { ...plan, seed: 'first', out: path('study') };
    const first = sweep(DICE, options).subscribe();
    await until(() => linesOf(path('log')).includes('2'));
    await expect(all(sweep(DICE, options))).rejects.toThrow('Another sweep is using');
    const second = await pincer('sweep', DICE, '--seed', 'second', '--out', path('study'));
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('Another sweep') });
    expect(readManifest(path('study', 'manifest.json')).plan.seed).toBe('first');
    first.unsubscribe();
    writeFileSync(path('log.go'), '');
    expect(await all(sweep(DICE, options))).toHaveLength(2);
    expect(readdirSync(path('study')).filter((name) => name.endsWith('.lock'))).toEqual([]);
  });

  it('redoes a run whose line in the journal is damaged', async () => {
    const path = scratch();
    const options = { vary: { sides: [2, 3, 4] }, workers: 1, out: path() };
    const results = await all(sweep(DICE, options));
    const [a, b, c] = linesOf(path('runs.jsonl'));
    const lines = [a.replace(/"total":(\d+)/, '"total":"$1"'), b.replace('"metrics"', '"m"'), c];
    writeFileSync(path('runs.jsonl'), `${lines.join('\r\n')}\r\n`);
    expect(await all(sweep(DICE, options))).toEqual(results);
  });
});

describe('pincer sweep', () => {
  it('prints the lines of pincer run', async () => {
    const common = ['wolf-sheep', '--seed', 'k', '--runs', 2, '--ticks', 4, '--json'];
    const [swept, alone] = await Promise.all([
      pincer('sweep', ...common, '--vary', 'steps=3..6:3', '--out', scratch()('study')),
      pincer('run', ...common, '--set', 'steps=6'),
    ]);
    expect(jsonLines(swept.stdout).map(({ ticks }) => ticks)).toEqual([3, 3, 4, 4]);
    expect(jsonLines(swept.stdout).slice(2)).toEqual(jsonLines(alone.stdout));
    expect(swept.stderr).toMatch(/4\/4[^]*2 ended, 2 cut off/);
  });

  it('tells a shared error once, and frees a folder that has no result', async () => {
    const path = scratch();
    const args = ['sweep', path('dice.js'), '--runs', 4, '--workers', 1, '--out', path('study')];
    writeFileSync(path('dice.js'), readFileSync(DICE, 'utf8').replace('total.add', 'total.ad'));
    const { code, stderr } = await pincer(...args);
    expect([code, stderr.match(/is not a function/g).length]).toEqual([1, 1]);
    expect(stderr).toContain('4 runs had the error');
    copyFileSync(DICE, path('dice.js'));
    expect((await pincer(...args)).stdout).toContain('Runs: 4 ended\n');
    expect(linesOf(path('study', 'runs.jsonl'))).toHaveLength(4);
  });

  it('has 99 results and a failure, and redoes next to nothing, though killed after 40 of 100', async () => {
    const path = scratch();
    const args = [
      'sweep',
      DICE,
      '--vary',
      'sides=1..100',
      '--set',
      'trouble=throws',
      '--set',
      `log=${path('log')}`,
    ];
    args.push('--set', 'pause=41', '--workers', '1', '--out', path('study'), '--json');
    const journal = path('study', 'runs.jsonl');
    const first = launch(...args);
    await until(() => linesOf(path('log')).includes('41'));
    first.child.kill('SIGKILL');
    await first.ended;
    expect(linesOf(journal)).toHaveLength(40);
    appendFileSync(journal, '{"model":"dice","se');
    writeFileSync(path('log.go'), '');

    const { stdout, code } = await pincer(...args);
    const lines = jsonLines(stdout);
    const { seed } = readManifest(path('study', 'manifest.json')).plan;
    expect([code, lines.filter(({ hash }) => hash).length]).toEqual([0, 99]);
    expect(lines.filter(({ error }) => error)).toMatchObject([{ seed, params: { sides: 7 } }]);
    expect(jsonLines(readFileSync(journal, 'utf8'))).toHaveLength(100);
    const begun = linesOf(path('log'));
    // Besides the run that the kill caught, the first and last of those stored and planned repeat.
    const twice = new Set(begun.filter((sides, i) => begun.indexOf(sides) !== i));
    expect([...twice].sort()).toEqual(['1', '100', '40', '41']);
    expect(readFileSync(path('study', 'report.html'), 'utf8')).toMatch(/&#60;b&#62;cracked/);

    await pincer(...args, '--retry');
    expect(jsonLines(readFileSync(journal, 'utf8')).slice(100)).toMatchObject([
      { params: { sides: 7 } },
    ]);
  });

  it.each(['500,1,000', '0,05', '500, 1,500', '1,000.5'])('refuses --vary x=%s', async (text) => {
    const out = scratch()('study');
    expect(await pincer('sweep', DICE, '--vary', `bonus=${text}`, '--out', out)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('one number or two'),
    });
  });

  it.each(['1,500', '01,02,10', '0,0.05,100', '1, 100'])('reads --vary x=%s', async (text) => {
    const args = ['--vary', `bonus=${text}`, '--json', '--out', scratch()('study')];
    const lines = jsonLines((await pincer('sweep', DICE, ...args)).stdout);
    expect(lines.map(({ params }) => params.bonus)).toEqual(text.split(',').map(Number));
  });

  it('finishes its files when the reader of its lines has left', async () => {
    const path = scratch();
    const args = ['--vary', 'sides=1..20', '--set', `log=${path('log')}`, '--set', 'pause=5'];
    const { child, heard, ended } = launch('sweep', DICE, ...args, '--json', '--out', path('s'));
    await until(() => heard.stdout);
    child.stdout.destroy();
    writeFileSync(path('log.go'), '');
    expect((await ended).code).toBe(0);
    expect(linesOf(path('s', 'results.csv'))).toHaveLength(21);
  });

  it('writes numeric seeds as one type, and infinity as a number that any reader takes', async () => {
    const path = scratch();
    await pincer('sweep', DICE, '--vary', 'sides=3,4', '--runs', 2, '--seed', 123, '--out', path());
    expect(
      await duck(`select distinct replication, seed from '${path('results.csv')}' order by 1`),
    ).toEqual([
      { replication: 0, seed: '123' },
      { replication: 1, seed: '123_r1' },
    ]);
    // Arrow refuses an exponent above 308.
    expect(readFileSync(path('runs.jsonl'), 'utf8')).toContain('"odd":2e308');
  });

  it('stops on Ctrl-C, even in a run that hangs', async () => {
    const path = scratch();
    const { child, ended } = launch(
      'sweep',
      DICE,
      '--vary',
      'sides=7..10000000',
      '--set',
      'trouble=hangs',
      '--set',
      `log=${path('log')}`,
      '--out',
      path('study'),
    );
    await until(() => linesOf(path('log')).includes('7'));
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining('to resume') });
  });
});
