/** JSON of any nesting, as flat records. Each item of a list inherits the values around it. */
import { fail, show } from '../../../base/errors.js';
import { onLine } from '../../../base/files/file-error.js';
import { parseJson } from '../../../base/files/json.js';
import { isRecord } from '../../../base/plain.js';
import { objectIn, type RecordReader } from '../../../base/table/records.js';
import type { TrackFormat } from './track-format.js';

type Flat = Record<string, unknown>;

/** What the `id` or `name` of an item means in a list of that name. */
const LISTS: readonly [RegExp, string][] = [
  [/^(matches|games|clips|episodes|plays|trials)$/i, 'match'],
  [/^teams$/i, 'team'],
  [/^(agents|players|sightings|tracks|people|members|units)$/i, 'agent'],
];
const MAX_DEPTH = 32;

/** One JSON value, or one on each line. */
export const json: TrackFormat = {
  matches: (text) => /^\s*(\{|\[\s*[{\]])/.test(text),
  read(text, reader) {
    const takers = new Map<string, ReturnType<RecordReader['open']>>();
    readJson(text, (record, line) => {
      const names = Object.keys(record);
      const key = names.join('\n');
      if (!takers.has(key))
        takers.set(
          key,
          onLine(line, () => reader.open(names, false)),
        );
      takers.get(key)?.(Object.values(record), line);
    });
  },
  countsRecords: (text) => isOneValue(text),
};

/** Whether the text is one JSON value, and not one on each line. */
const isOneValue = (text: string): boolean => !/^\s*\{.*\}\s*([\r\n]\s*[^\s,\]}]|$)/.test(text);

/** Gives `take` each record with the number of its line, or in one JSON value its own number. */
function readJson(text: string, take: (record: Flat, place: number) => void): void {
  let count = 0;
  if (isOneValue(text)) {
    const value = parseJson(text);
    return walk(
      Array.isArray(value) ? { rows: value } : value,
      {},
      (record) => take(record, ++count),
      0,
    );
  }
  for (const [i, line] of text.split(/\r\n|\n|\r/).entries())
    if (line.trim() !== '') walk(objectIn(line, i + 1), {}, (record) => take(record, i + 1), 0);
}

function walk(value: unknown, around: Flat, take: (record: Flat) => void, depth: number): void {
  if (!isRecord(value)) fail(`A list of sightings must hold objects, not ${show(value)}.`);
  const record = { ...around };
  const lists: [name: string, items: unknown[]][] = [];
  const add = (name: string, part: unknown, level: number): void => {
    if (level > MAX_DEPTH)
      fail(`It nests over ${MAX_DEPTH} deep. Check that it is the right file.`);
    if (typeof part !== 'object' || part === null) return void (record[name] = part);
    const items = itemsOf(name, part);
    if (items) return void lists.push([name, items]);
    // A library in code may read the whole of it.
    record[name] = part;
    const isPoint = Array.isArray(part) && part.length <= 3;
    for (const [key, inner] of Object.entries(part))
      add(`${name}.${isPoint ? 'xyz'[+key] : key}`, inner, level + 1);
  };
  for (const key in value) add(key, value[key], depth);
  const nested = lists.filter(([name, items]) => items.length > 0 || meaningOf(name));
  if (nested.length === 0 || isSighting(value)) return take(record);
  for (const [name, items] of nested) {
    const isSide = /^(home|away)$/i.test(name);
    const meaning = isSide ? 'agent' : meaningOf(name);
    const outer = isSide ? { ...record, team: name } : record;
    for (const item of items) walk(identified(item, meaning), outer, take, depth + 1);
  }
}

/** A whole sighting may have lists of its own, such as a recording's fields. */
const isSighting = (value: Flat): boolean => 'tick' in value && 'agent' in value;

const meaningOf = (list: string): string | undefined =>
  LISTS.find(([form]) => form.test(list.slice(list.lastIndexOf('.') + 1)))?.[1];

/** The items of a list of objects, or of an object that has agents, teams or matches by name. */
function itemsOf(name: string, part: object): unknown[] | undefined {
  if (Array.isArray(part)) return part.length === 0 || part.some(isRecord) ? part : undefined;
  const meaning = meaningOf(name);
  if (!meaning) return undefined;
  return Object.entries(part).map(([key, item]: [string, unknown]) => {
    if (isRecord(item)) return { [meaning]: key, ...item };
    const field = !Array.isArray(item) ? 'state' : item.some(isRecord) ? 'rows' : 'position';
    return { [meaning]: key, [field]: item };
  });
}

function identified(item: unknown, meaning: string | undefined): unknown {
  if (!meaning || !isRecord(item) || meaning in item) return item;
  const key = ['id', 'name'].find((name) => name in item);
  if (!key) return item;
  const { [key]: name, ...rest } = item;
  return { [meaning]: name, ...rest };
}
