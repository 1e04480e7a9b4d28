import { loadBeliefs, loadMatcher, saveBeliefs, saveMatcher } from 'pincer/strategy';
import { expect, test } from 'vitest';
import { sample } from './playbook.js';

const text = sample('learned-library.json');
const isObject = (value) => value?.constructor === Object;

/** As `jq --sort-keys` writes it. */
const sorted = (json) =>
  JSON.stringify(
    JSON.parse(json),
    (_, value) =>
      isObject(value)
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value,
    2,
  );

test('a learned library and its beliefs open after a tool has sorted their keys', () => {
  const [original, reformatted] = [text, sorted(text)].map((each) => loadMatcher(each));
  const [first, second] = [0, 1].map((tick) => ({ agent: 1, tick, position: { x: tick, y: 0 } }));
  const state = original.step(original.initial, first);
  const loaded = loadBeliefs(reformatted, sorted(saveBeliefs(original, state)));
  expect(reformatted.belief(reformatted.step(loaded, second))).toEqual(
    original.belief(original.step(state, second)),
  );
  expect(JSON.parse(saveMatcher(reformatted))).toEqual(JSON.parse(text));
});

test('the digest covers the value under every key', () => {
  const { version, strategies, digest, ...numbers } = JSON.parse(text);
  const holders = new Map();
  JSON.stringify(numbers, function (key, value) {
    if (key && isObject(this)) holders.set(key, this);
    return value;
  });
  expect(holders.size).toBeGreaterThan(35);
  for (const [key, holder] of holders) {
    const value = holder[key];
    holder[key] = Array.isArray(value) ? [...value, 0] : null;
    const changed = JSON.stringify({ version, strategies, digest, ...numbers });
    expect(() => loadMatcher(changed), key).toThrow('numbers have changed');
    holder[key] = value;
  }
});
