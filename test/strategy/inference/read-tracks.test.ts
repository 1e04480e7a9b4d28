import { expect, test } from 'vitest';
import { readTracks } from '../../../src/node/tracks/read-tracks.js';
import { folderWith } from '../../live/command.js';

const read = (text, options = {}) =>
  readTracks(folderWith({ 'a.txt': text })('a.txt'), { reads: 'evidence', ...options });
const brief = (text, options) =>
  read(text, options).map((track) =>
    track
      .map(({ tick, agent, position }) => `${tick} ${agent} ${position?.x} ${position?.y}`)
      .sort(),
  );
const CLEAN = [['0 1 1 2', '0 2 3 4', '2.022 1 5 6']];
const json = JSON.stringify;
const frames = [
  {
    time: 0,
    players: [
      { id: 1, position: { x: 1, y: 2 } },
      { id: 2, position: [3, 4] },
    ],
  },
  { time: 2.022, players: [{ id: 1, x: 5, y: 6 }] },
];

test.each([
  ['a long table', 'tick,agent,x,y\n0,1,1,2\n0,2,3,4\n2.022,1,5,6\n2.022,2,NA,NA'],
  ['decimal commas', 'Time [s];Player;X (m);Y (m)\n0;1;1;2\n0;2;3;4\n2,022;1;5;6'],
  ['clock times', 'time,id,x,y\n0:00,1,1,2\n0:00,2,3,4\n0:02.022,1,5,6'],
  ['a wide table', 'tick,1_x,1_y,2_x,2_y\n0,1,2,3,4\n2.022,5,6,,'],
  ['a wide table, axis first', 'tick,x1,y1,x2,y2\n0,1,2,3,4\n2.022,5,6,NaN,NaN'],
  ['a wide table with each pair named once', 'tick,1,,2,\n0,1,2,3,4\n2.022,5,6,,'],
  [
    'a header in a comment',
    '# made by a tracker\n# id frame x/m y/m\n1\t0\t1\t2\n1\t2.022\t5\t6\n# next\n2\t0\t3\t4',
  ],
  ['columns parted by spaces', 'frame  id  x  y\n0  1  1  2\n0  2  3  4\n2.022  1  5  6'],
  ['nested JSON Lines', frames.map((frame) => json(frame)).join('\n')],
  ['a JSON array', json(frames, null, 2)],
  ['a JSON document', json({ about: { by: 'us' }, matches: [{ id: 'a', frames }] })],
  [
    'JSON by agent',
    json(
      {
        tracks: {
          1: [
            { t: 0, x: 1, y: 2 },
            { t: 2.022, x: 5, y: 6 },
          ],
          2: [{ t: 0, x: 3, y: 4 }],
        },
      },
      null,
      1,
    ),
  ],
])('%s is read', (_, text) => expect(brief(text)).toEqual(CLEAN));

test('dates are seconds, and a lone walker on a line needs no agent or y', () => {
  expect(brief('time,x\n1970-01-01 00:01:00,1\n1970-01-01T02:01:01+02:00,2')).toEqual([
    ['60 1 1 0', '61 1 2 0'],
  ]);
});

test('two events in a tick are both kept, with further numbers but no ids', () => {
  const [track] = read(',tick,agent,event,Ball Speed,event_id\n0,5,a,pass,2,70\n1,5,a,shot,9,71');
  expect(track).toEqual([
    { line: 2, tick: 5, agent: 'a', event: 'pass', ball_speed: 2 },
    { line: 3, tick: 5, agent: 'a', event: 'shot', ball_speed: 9 },
  ]);
});

test('a ball is seen by both teams, and a wide table gives each agent its own columns', () => {
  const tracks = read('tick,team,agent,x,y\n0,red,1,0,0\n0,,Ball,5,5\n0,blue,1,9,9');
  expect(tracks.map((track) => track.map(({ team, neutral }) => `${team} ${neutral}`))).toEqual([
    ['red undefined', 'red true'],
    ['blue undefined', 'blue true'],
  ]);
  const [wide] = read('tick,ann_x,ann_y,ann_vel_x,ann_vel_y,ball_x,ball_y\n0,1,2,3,4,5,6');
  expect(wide).toMatchObject([
    { agent: 'ann', vel_x: 3 },
    { agent: 'ball', neutral: true, position: { x: 5 } },
  ]);
});

const twice = (x) => [0, 1, 2, 3].map((tick) => `${tick},a,${x},0`).join('\n');

test.each([
  [
    `tick,agent,x,y\n${twice(1)}\n${twice(2)}`,
    ':6: This line and line 2 disagree about agent a at tick 0',
  ],
  ['tick,agent,x,y\nsoon,a,1,2', ':2: The tick must be a number'],
  ['tick,agent,x,y\n0,a,1,', ':2: This line has only one of x and y'],
  [
    json([
      { tick: 0, x: 1 },
      { tick: 1, x: 'far' },
    ]),
    'record 2: x must be a number',
  ],
  ['tick,agent,x,y\n0,ball,1,2', "No row is of a team's member"],
])('what cannot be read is refused with its place: %#', (text, message) =>
  expect(() => read(text)).toThrow(message),
);

test.each([
  ['a row with no values', '0,a,1,1,p\n1,a,NA,NA,q\n2,a,2,2,', ['p', 'q']],
  ['the ball', '0,a,1,1,\n0,ball,1,1,p\n1,a,2,2,\n1,ball,1,1,q', ['p', 'q']],
  ['a row that a later label outdates', '0,a,1,1,p\n1,a,,,q\n2,a,2,2,r', ['p', 'r']],
])('a label on %s is read as it stands', (_, rows, labels) => {
  const [track] = read(`tick,agent,x,y,strategy\n${rows}`);
  expect(track.filter(({ neutral }) => !neutral).map(({ strategy }) => strategy)).toEqual(labels);
});

test('a match that only its first row names is refused, even if one is chosen', () => {
  for (const only of [{}, { match: 'a' }])
    expect(() => read('match,tick,x\na,0,1\n,1,2\nb,2,3\n,3,4', { only })).toThrow(
      ':3: This line has no match, though line 2 has one',
    );
});

test('a further number is named as the library names it', () => {
  const [[row]] = read('tick,x,HeartRate\n0,1,70', { known: { field: ['heartRate'] } });
  expect(row).toMatchObject({ heartRate: 70 });
});

test('a library is not taken for tracks', () => {
  expect(() => read(json({ version: 2, strategies: ['a'] }, null, 2))).toThrow('is a library');
});

test('two walkers at odd times are not read as one, though two cameras on one walker are', () => {
  const walk = (start, y) => Array.from({ length: 9 }, (_, t) => `${start + t},${start + t},${y}`);
  const text = (y) => ['time,x,y', ...walk(0, 0), ...walk(0.5, y)].join('\n');
  expect(() => read(text(20))).toThrow(':11: This line goes back in time');
  expect(read(text(0.1))[0]).toHaveLength(18);
});
