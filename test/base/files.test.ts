import { describe, expect, it } from 'vitest';
import { fail } from '../../src/base/errors.js';
import { failOnLine, inFile, onLine } from '../../src/base/files/file-error.js';
import { parseJson } from '../../src/base/files/json.js';
import { jsonHeader, readVersioned, readVersionedJson } from '../../src/base/files/versions.js';

describe('an error in a file', () => {
  it('gains its line and its file on the way out, and keeps the innermost of each', () => {
    const wrong = () => fail('Mend it.');
    expect(() => inFile('a.csv', wrong)).toThrow(/^a\.csv: Mend it\.$/);
    expect(() => onLine(3, wrong)).toThrow(/^line 3: Mend it\.$/);
    const inner = () => inFile('a.csv', () => onLine(9, () => failOnLine(3, 'Mend it.', 7)));
    expect(() => inFile('b.csv', inner)).toThrow(/^a\.csv:3:7: Mend it\.$/);
  });

  it('leaves alone an error that is not about the input', () => {
    expect(() => inFile('a.csv', () => onLine(3, () => BigInt('x')))).toThrow(SyntaxError);
  });

  it('points into JSON', () => {
    const read = () => inFile('a.json', () => parseJson('\uFEFF{\n  "a": 1\n  "b": 2\n}'));
    expect(read).toThrow(/^a\.json:3:3: It is not valid JSON/);
  });
});

describe('a versioned file', () => {
  const format = {
    name: 'list',
    tag: 'pincer-list',
    origin: 'Save one.',
    version: 3,
    migrations: {
      1: ({ item }: { item: number }) => ({ items: [item] }),
      2: ({ items }: { items: number[] }) => ({ items: items.map(String) }),
    },
  };
  const read = (content: object) =>
    readVersionedJson(format, JSON.stringify({ ...jsonHeader(format), ...content }));

  it('goes through each migration from its own version on', () => {
    expect(read({ version: 1, item: 5 }).items).toEqual(['5']);
    expect(read({ version: 2, items: [5] }).items).toEqual(['5']);
    expect(read({ items: [5] }).items).toEqual([5]);
  });

  it.each([0, 1.5, 4])('is refused in version %d, before it is decoded', (version) => {
    expect(() => readVersioned(format, version, () => fail('Decoded.'))).toThrow(
      `version ${version} of its format, and this Pincer reads version 1 or 2 or 3`,
    );
  });

  it('is told from other files', () => {
    expect(() => read({ format: 'other' })).toThrow('no list: its format is "other". Save one.');
    expect(() => read({ version: undefined })).toThrow('it has no version');
    expect(() => read({ version: '1' })).toThrow('must be a number');
    expect(() => readVersionedJson(format, 'a,b')).toThrow('not a JSON object');
  });
});
