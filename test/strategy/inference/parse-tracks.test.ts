import { framesOf, learnMatcher, parseTracks } from 'pincer/strategy';
import { expect, test } from 'vitest';
import { beliefOf, clip, clips, PLAYS } from './plays.js';

const SHEET =
  'Angriffe;;;;;\r\nZug;Zeit [s];Wer;Länge [m];Breite [m];Puls\r\nA;0,5;ann;1,5;2;140\r\nA;0,5;Kugel;3;4;\r\n';
const columns = { strategy: 'Zug', tick: 'Zeit', agent: 'Wer', x: 'Länge [m]', y: 'breite' };

test('a spreadsheet is read by its own names, with or without their units', () => {
  expect(parseTracks(Buffer.from(SHEET), { columns, neutral: ['Kugel'] })).toMatchObject([
    { strategy: 'A', tick: 0.5, agent: 'ann', position: { x: 1.5, y: 2 }, puls: 140 },
    { tick: 0.5, agent: 'Kugel', position: { x: 3, y: 4 }, neutral: true },
  ]);
});

test.each([
  [SHEET, {}, 'Or use columns: { tick: NAME }'],
  [SHEET, { columns: { time: 'Zeit' } }, 'Did you mean "tick"?'],
  ['season.csv', {}, 'Expected the contents of a file'],
  ['tick,x [m],x [cm]\n0,1,100', { columns: { x: 'x' } }, 'Two columns are named "x"'],
])('a mistake is named: %#', (text, options, cause) => {
  expect(() => parseTracks(text, options)).toThrow(cause);
});

const withBall = (rows) => [
  ...rows.map((row) => (row.tick % 5 === 0 ? { ...row, event: 'pass' } : row)),
  ...rows
    .filter(({ agent }) => agent === 0)
    .map((row) => ({ ...row, agent: 'Kugel', neutral: true })),
];
const matcher = learnMatcher(clips(3).flatMap(withBall));
const match = withBall(clip(PLAYS.cross, 'new')).filter(({ tick }) => tick < 4);

test('a matcher lends its neutral things to the reader', () => {
  expect(parseTracks(SHEET, { columns, matcher })[1].neutral).toBe(true);
});

test('rows made by hand may leave a ball unmarked, and an event blank', () => {
  const careless = match.map((row) => ({ event: '', ...row, neutral: undefined }));
  expect(beliefOf(matcher, careless)).toEqual(beliefOf(matcher, match));
});

test('a place outside "position" is refused, though the rest could be read', () => {
  const [frame] = framesOf(match.map(({ position, ...row }) => ({ ...row, ...position })));
  expect(() => matcher.step(matcher.initial, frame)).toThrow('Give them as position: { x, y }');
});
