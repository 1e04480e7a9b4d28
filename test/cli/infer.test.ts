import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Random } from 'pincer';
import { bayesFilter } from 'pincer/strategy';
import { afterAll, expect, test } from 'vitest';
import { beliefsOf, holding, play, rowsOf } from '../../bench/inference/synthetic.js';
import { clip, clips, PLAYS } from '../strategy/inference/plays.js';
import { playbook, rushing, sample } from '../strategy/inference/playbook.js';

const cwd = mkdtempSync(join(tmpdir(), 'pincer-infer-'));
afterAll(() => rmSync(cwd, { recursive: true }));

function file(name, content) {
  writeFileSync(join(cwd, name), content);
  return name;
}
const infer = (...args) =>
  spawnSync(process.execPath, [resolve('dist/src/cli/main.js'), 'infer', ...args], {
    cwd,
    encoding: 'utf8',
  });
function beliefs(...args) {
  const { stdout, stderr } = infer('--json', ...args);
  expect(stderr).toBe('');
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const CSV = sample('tracks.csv');
const LIBRARY = file('library.json', sample('library.json'));
const expected = beliefsOf(bayesFilter(playbook), rushing);
const rows = rowsOf(rushing);
const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join('\n');

test('--json gives a line for each tick, and without it a summary', () => {
  expect(beliefs(LIBRARY, file('tracks.csv', CSV))).toEqual(expected);
  expect(infer(LIBRARY, 'tracks.csv').stdout).toMatch(
    /23 sightings.*\n {2}tick \d: rush.*cy: anchor/s,
  );
  expect(beliefs(LIBRARY, 'tracks.csv', '--matcher', 'graph').at(-1).best).toBe('rush');
});

test.each([
  [
    'a spreadsheet',
    Buffer.from(
      `\ufeffFinal;;\r\n\r\n${CSV.replaceAll(',', '; ')
        .replaceAll('\n', '\r\n;;\r\n')
        .replace(/tick|state|mid/g, (word) => word.toUpperCase())}`,
      'utf16le',
    ),
  ],
  [
    'shuffled JSON Lines',
    jsonLines(new Random(1).shuffled([...rows, rows[0], { tick: 2, agent: 'bo', state: null }])),
  ],
])('%s gives the same result', (_, content) => {
  const { belief } = beliefs(LIBRARY, file('variant.txt', content)).at(-1);
  expect(belief.rush).toBeCloseTo(expected[7].belief.rush, 12);
});

test('a recording gives its teams apart, by state or by position', () => {
  const lines = rows.flatMap(({ tick, agent, state }) =>
    ['red', 'blue'].map((team) =>
      [tick, 'player', agent, team, state, state === 'mid' ? 49.5 : 1, 2].join(),
    ),
  );
  file(
    'recording.csv',
    ['tick,kind,agent,team,zone,position.x,position.y', ...lines, '0,flag,9,red,,0,0'].join('\n'),
  );
  const of = (team) => expected.map((belief) => ({ ...belief, team }));
  expect(beliefs(LIBRARY, 'recording.csv', '--state', 'zone')).toEqual([
    ...of('red'),
    ...of('blue'),
  ]);
  file('places.json', JSON.stringify({ ...playbook, places: { home: [0, 0], mid: [50, 0] } }));
  expect(beliefs('places.json', 'recording.csv', '--kind', 'player', '--team', 'blue')).toEqual(
    of('blue'),
  );
});

test('a library in code reads any column', () => {
  file(
    'code.mjs',
    `export default { ...${sample('library.json')}, stateOf: ({ depth }) => depth > 5 ? 'mid' : 'home' };`,
  );
  const lines = rows.map(
    ({ tick, agent, state }) => `${tick},${agent},${state === 'mid' ? 10 : 0}`,
  );
  file('depths.csv', ['frame,agent,depth', ...lines].join('\n'));
  expect(beliefs('code.mjs', 'depths.csv', '--column', 'tick=frame')).toEqual(expected);
});

test('it learns a library, discovers a strategy, and overwrites nothing', () => {
  const random = new Random('lessons');
  const match = (name) => rowsOf(play(random, playbook, { ticks: 200, plan: holding(name) }), name);
  file('labelled.jsonl', jsonLines(match('hold')));
  expect(infer('--learn', 'labelled.jsonl', '--out', 'learned.json').status).toBe(0);
  const learned = readFileSync(join(cwd, 'learned.json'), 'utf8');
  expect(JSON.parse(learned).strategies).toEqual({ hold: ['anchor', 'anchor', 'runner'] });
  const { stdout } = infer(
    'learned.json',
    file('new.jsonl', jsonLines(match('rush'))),
    '--discover',
    'blitz',
  );
  expect(JSON.parse(stdout).strategies.blitz.sort()).toEqual(['anchor', 'runner', 'runner']);
  expect(infer('--learn', 'new.jsonl', '--out', 'learned.json').stderr).toMatch(
    /learned.json exists/,
  );
  expect(readFileSync(join(cwd, 'learned.json'), 'utf8')).toBe(learned);
});

test('a team with more agents than roles is read, and that is said', () => {
  const { status, stderr } = infer(LIBRARY, file('four.csv', `${CSV}0,di,mid\n`));
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/than its 3 roles. The roles repeat/),
  ]);
});

test.each([
  [`${CSV}8,ann,hme\n`, 'bad.csv:25: The library has no state "hme". Did you mean "home"?'],
  [`${CSV}1.000,ann,mid\n`, 'bad.csv:25: The tick 1.000 may be in thousands'],
  [`${CSV}8,ann\n`, "bad.csv:25: This line has only 2 of the header's 3 cells"],
  [`${CSV}0,ann,mid\n`, 'bad.csv:25: This line and line 2 disagree about agent ann at tick 0'],
  [CSV.replace('agent', 'agnt'), 'bad.csv: There is no "agent". Did you mean "agnt"?'],
  [CSV.replace('state', 'zone'), 'no column "state" with values, among tick, agent, zone'],
  [`${jsonLines(rows)}\n{"tick": 9,`, 'bad.csv:24: This line is not valid JSON'],
])('bad tracks get the file, the place and the cause: %#', (content, message) => {
  const { status, stderr } = infer(LIBRARY, file('bad.csv', content));
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test('a bad library gets the file, the place and the cause', () => {
  const { status, stderr } = infer(
    file('bad.json', sample('library.json').replace('0.8', '0.5')),
    'tracks.csv',
  );
  expect(status).toBe(1);
  expect(stderr).toBe(
    'pincer: bad.json: policies.runner.home: the probabilities add up to 0.7. Make their sum 1.\n',
  );
});

test('names in a code page are refused, and not merged', () => {
  const text = CSV.replaceAll('ann', 'Zoé').replaceAll('bo', 'Zoë');
  expect(infer(LIBRARY, file('latin.csv', Buffer.from(text, 'latin1'))).stderr).toMatch(
    /:2: The agent .* Save the file as UTF-8/,
  );
});

const learn = (text, ...args) => infer('--learn', file('learn.csv', text), ...args);
const labelled = (...states) =>
  ['tick,agent,state,policy', ...states.map((state, tick) => `${tick},a,${state},p`)].join('\n');

test('a state has one name, however it was stored, and NA is none', () => {
  const { stdout } = learn(
    labelled('caf\u00e9', 'cafe\u0301', 'NA', `"'-1,0"`, '"-1,0"'),
    '--json',
  );
  expect(stdout.trim()).not.toContain('\n');
  expect(Object.keys(JSON.parse(stdout).policies.p)).toEqual(['caf\u00e9', '-1,0']);
});

test.each([
  [labelled('mid', 'Mid'), [], ':3: This line has the state "Mid", and line 2 "mid"'],
  [labelled('mid', '#REF!'), [], `:3: The state "#REF!" is a spreadsheet's error`],
  [`${labelled('mid')}\n1,A,mid,p`, [], ':3: This line has the agent "A", and line 2 "a"'],
  [`${labelled('mid')}\n1,a,mid,p.`, [], ':3: This line has the policy "p."'],
  ['tick,agent,state,team\n0,a,mid,red\n1,a,mid,Red', ['--team', 'red'], 'the team "Red"'],
  ['tick,agent,state,note\n0,a,mid,"so\n1,a,mid,on"', [], ':2: This line opens a quote'],
  ['tick;agent;x;y\n0;a;1.850;3\n1;a;2;3,5', ['--cell', '1'], ':2: 1.850 may be in thousands'],
  ['tick,agent,state\n0,a,mid\n1,a,mid', [], 'holds one match, and grouping needs several'],
  [labelled('mid'), ['--ignore', 'sped'], 'no column "sped" to ignore'],
  [labelled('mid'), ['--at', '3'], '--at goes with LIBRARY TRACKS or --evaluate'],
  [labelled('mid', 'mid'), ['--matcher', 'graph'], '--matcher goes with LIBRARY TRACKS'],
  [labelled('mid'), ['--state', 'state', '--column', 'state=policy'], 'Keep one'],
  [labelled('mid'), ['--tables', '--column', 'x=tick'], 'Nothing reads --column x'],
])('what could be misread or ignored is refused: %#', (text, args, message) => {
  const { status, stderr } = learn(text, ...args);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test.each([
  ['milliseconds, 2 s apart', (tick) => 2000 * tick, 2000],
  ['seconds with decimals', (tick) => +(2.022 * tick).toFixed(3), 2.022],
])('ticks in %s give the same beliefs', (_, timeOf, step) => {
  file('timed.csv', CSV.replace(/^\d+/gm, timeOf));
  const { stdout, stderr } = infer(LIBRARY, 'timed.csv', '--json');
  expect(stderr).toContain(`usually ${step} ticks apart`);
  expect(JSON.parse(stdout.trim().split('\n').at(-1))).toMatchObject({
    tick: timeOf(7),
    belief: expected[7].belief,
  });
});

test('two states in a tick are two moves', () => {
  const [together, apart] = [1, 2].map((tick) => {
    file('twice.csv', `tick,agent,state\n0,a,home\n1,a,mid\n${tick},a,home`);
    return beliefs(LIBRARY, 'twice.csv').at(-1).belief.rush;
  });
  expect(together).toBeCloseTo(apart, 2);
});

test('--at gives just those ticks, sighting or not', () => {
  const [seen, silent] = beliefs(LIBRARY, 'tracks.csv', '--at', '50,3');
  expect(seen).toEqual(expected[3]);
  expect(silent.tick).toBe(50);
  expect(silent.belief.rush).toBeLessThan(expected[7].belief.rush);
});

const asCsv = (all) =>
  [
    'match,strategy,tick,agent,x,y',
    ...all.map(({ match, strategy = '', tick, agent, position: { x, y } }) =>
      [match, strategy, tick, agent, x, y].join(),
    ),
  ].join('\n');

test('it learns from positions with no option, and names the play with its evidence', () => {
  expect(
    infer('--learn', file('plays.csv', asCsv(clips(5).flat())), '--out', 'plays.json').status,
  ).toBe(0);
  file('one.csv', asCsv(clip(PLAYS.stack, 'final')));
  const [first, last] = beliefs('plays.json', 'one.csv', '--at', '5,99', '--evidence');
  expect([first.match, first.tick, first.best, last.tick]).toEqual(['final', 5, 'stack', 99]);
  expect(first.evidence[0].favours).toBe('stack');
  expect(infer('plays.json', 'tracks.csv').stderr).toContain('tracks.csv has no "position"');
});

test('--evaluate gives text and a page, in which labels stay text', () => {
  file('odd.csv', asCsv(clips(2).flat()).replaceAll(',cross,', ',<b>,'));
  expect(infer('--evaluate', 'odd.csv', '--folds', '2', '--out', 'trust.html').stdout).toMatch(
    /6 matches.*\n {2}end +100.0%/s,
  );
  const page = readFileSync(join(cwd, 'trust.html'), 'utf8');
  expect([page.match(/<svg/g).length, page.includes('<b>'), page.includes('&#60;b&#62;')]).toEqual([
    4,
    false,
    true,
  ]);
});

test('without labels it learns groups, which can be named', () => {
  const { stdout, stderr } = infer(
    '--learn',
    'plays.csv',
    '--ignore',
    'strategy',
    '--groups',
    '3',
    '--name',
    'group-2=Horns',
  );
  expect(stderr).toContain('Horns: 5 tracks');
  expect(JSON.parse(stdout).strategies).toEqual(['Horns', 'group-1', 'group-3']);
});

test('it says which numbers it left out, and reads a match in which a rare one is missing', () => {
  const withNumbers = (text, rare) =>
    text.replace(/.$/gm, (end, at) => (end === 'y' ? 'y,code,rare' : `${end},7,${rare(at)}`));
  const text = withNumbers(asCsv(clips(2).flat()), (at) => (at % 3 ? '' : at % 7));
  expect(learn(text, '--out', 'rare.json').stderr).toMatch(
    /by position, rare\. Left out.*: code\./,
  );
  file(
    'none.csv',
    withNumbers(asCsv(clip(PLAYS.stack, 'final')), () => ''),
  );
  expect(beliefs('rare.json', 'none.csv', '--at', '99')).toHaveLength(1);
  expect(infer('rare.json', 'one.csv').stderr).toContain('one.csv has no "rare"');
});

test('rows of events do not trouble a library that was learned from positions', () => {
  const [header, ...lines] = asCsv(clip(PLAYS.stack, 'final')).split('\n');
  const events = [-1, 3].map((tick) => `final,,${tick},1,,,pass`);
  file(
    'eventful.csv',
    [`${header},event`, ...events, ...lines.map((line) => `${line},`)].join('\n'),
  );
  expect(beliefs('plays.json', 'eventful.csv')).toEqual(beliefs('plays.json', 'one.csv'));
});

test('a library remembers the names of its columns, and still reads the usual ones', () => {
  const inGerman = (text) =>
    text.replace(/^.*/, (header) => header.replace('tick', 'Zeit [s]').replace('strategy', 'Zug'));
  file('saison.csv', inGerman(asCsv(clips(2).flat())));
  const named = ['--column', 'tick=Zeit', '--column', 'strategy=Zug'];
  expect(infer('--learn', 'saison.csv', ...named, '--out', 'zuege.json').status).toBe(0);
  const fresh = asCsv(clip(PLAYS.stack, 'new'));
  const usual = beliefs('zuege.json', file('usual.csv', fresh));
  expect(usual.at(-1).belief.stack).toBeGreaterThan(usual.at(-1).belief.cross);
  expect(beliefs('zuege.json', file('neu.csv', inGerman(fresh)))).toEqual(usual);
});

test('labels under another name are asked for, and "pincer learn" points here', () => {
  expect(learn('tick,x,play\n0,1,a\n1,2,a').stderr).toContain(
    '--column strategy=NAME. They are: play.',
  );
  const { status, stderr } = spawnSync(process.execPath, [
    'dist/src/cli/main.js',
    'learn',
    '--help',
  ]);
  expect([status, `${stderr}`]).toEqual([1, expect.stringContaining('pincer infer --learn')]);
});
