import { fail } from '../../../../base/errors.js';
import { groups } from '../../../../base/groups.js';
import { exp, log } from '../../../../base/math.js';
import { quantile } from '../../../../base/statistics/quantile.js';
import { agentOf, type LabelledRow } from '../../sighting.js';
import { thinned } from '../numerics/compact.js';
import { lengthOf } from '../numerics/geometry.js';
import { inOrder } from './episodes.js';
import type { TrackSchema } from './schema.js';

/** The fields of a row that are never evidence in themselves. */
const BOOKKEEPING = new Set(
  'tick agent state event position heading neutral match team policy strategy fold line'.split(' '),
);
/** Rarer states and events than these are read as one. */
const MAX_NAMES = 1000;
const MAX_FIELDS = 64;
const MAX_THINGS = 8;

/** Finds what the rows of some episodes hold, and its units. */
export function inferSchema(episodes: readonly (readonly LabelledRow[])[]): TrackSchema {
  const rows = episodes.flat();
  const members = episodes.map((own) => own.filter(({ neutral }) => !neutral));
  if (members.every(({ length }) => length === 0))
    fail("Every row is neutral. Leave `neutral` out for the team's members.");
  const lives = members.map((own) => groups(own, agentOf));
  const axes = axesOf(thinned(members.flat(), 50_000));
  const [gaps, speeds]: number[][] = [[], []];
  let stays = 0;
  for (const life of lives.flat())
    for (let i = 1; i < life.length; i++) {
      const [{ position: from }, { position: to }] = [life[i - 1], life[i]];
      const gap = life[i].tick - life[i - 1].tick;
      if (gap > 0) gaps.push(gap);
      if (life[i].state !== undefined && life[i].state === life[i - 1].state) stays++;
      if (gap === 0 || !from || !to) continue;
      const step = lengthOf(
        axes.map(({ name, unit }) => ((to[name] ?? 0) - (from[name] ?? 0)) / unit),
      );
      if (step > 0) speeds.push(step / gap);
    }
  const sizes = lives.map(fullest);
  const things = rows.filter(({ neutral, position }) => neutral && position && axes.length > 0);
  const gap = quantile(gaps, 0.5) || 1;
  return {
    axes,
    gap,
    speed: quantile(speeds, 0.5) || 1,
    spans: spansOf(lives.flat(), gap),
    states: commonest(rows, ({ state }) => state, MAX_NAMES),
    stays: stays > gaps.length / 20,
    events: commonest(rows, ({ event }) => event, MAX_NAMES),
    fields: fieldsOf(episodes),
    heading: rows.some(({ heading }) => heading !== undefined),
    things: commonest(things, agentOf, MAX_THINGS),
    size: Math.max(1, quantile(sizes, 0.5)),
    capacity: 2 * Math.max(1, quantile(sizes, 1)),
  };
}

/** Three times that rise by one factor, from the usual gap to a sixth of an agent's usual life. */
function spansOf(lives: readonly (readonly LabelledRow[])[], gap: number): number[] {
  const lengths = lives.map((life) => life[life.length - 1].tick - life[0].tick);
  const factor = exp(log(Math.max(4, quantile(lengths, 0.5) / gap / 6)) / 3);
  return [gap * factor, gap * factor * factor, gap * factor * factor * factor];
}

/** The names that `nameOf` gives, commonest first. */
export function commonest<T>(
  items: readonly T[],
  nameOf: (item: T) => string | number | undefined,
  most: number,
): string[] {
  const counts = new Map<string, number>();
  for (const item of items) {
    const name = nameOf(item) ?? undefined;
    if (name !== undefined) counts.set(`${name}`, (counts.get(`${name}`) ?? 0) + 1);
  }
  const ranked = [...counts].sort(([a, m], [b, n]) => n - m || inOrder(a, b));
  return ranked.slice(0, most).map(([name]) => name);
}

/** Axes share a unit, which keeps angles true, unless one is on another scale altogether. */
function axesOf(rows: readonly LabelledRow[]): TrackSchema['axes'] {
  const axes = (['x', 'y', 'z'] as const).flatMap((name) => {
    const values = rows.map(({ position }) => position?.[name] as number).filter(Number.isFinite);
    const range = (tail: number): number => quantile(values, 1 - tail) - quantile(values, tail);
    const unit = (range(0.05) || range(0)) / 3;
    return unit > 0 ? [{ name, centre: quantile(values, 0.5), unit }] : [];
  });
  const [first] = axes;
  const alike = axes.filter(({ unit }) => unit < 10 * first.unit && first.unit < 10 * unit);
  const unit = lengthOf(alike.map((axis) => axis.unit)) / Math.sqrt(alike.length);
  return axes.map((axis) => (alike.includes(axis) ? { ...axis, unit } : axis));
}

/** The most agents whose times overlap, since a tracker may give one agent a new name. */
function fullest(lives: readonly (readonly LabelledRow[])[]): number {
  const [starts, ends] = [0, -1].map((at) =>
    Float64Array.from(lives, (life) => life.at(at)?.tick as number).sort(),
  );
  let [gone, most] = [0, 0];
  for (let i = 0; i < starts.length; i++) {
    while (ends[gone] < starts[i]) gone++;
    most = Math.max(most, i + 1 - gone);
  }
  return most;
}

/**
 * The numeric fields that tell of behaviour. One that never changes within a match may be the label
 * in disguise, and so may one that only rises, or only falls, through matches which never share a value of it, as a row
 * number or a date does.
 */
function fieldsOf(episodes: readonly (readonly LabelledRow[])[]): string[] {
  type Range = {
    least: number;
    most: number;
    rises: boolean;
    falls: boolean;
    latest: Map<unknown, number>;
  };
  const ranges = new Map<string, Range[]>();
  for (const [e, rows] of episodes.entries())
    for (const row of rows)
      for (const field in row) {
        if (BOOKKEEPING.has(field)) continue;
        const given: unknown = row[field as keyof LabelledRow];
        if (!Number.isFinite(given) && typeof given !== 'boolean') continue;
        const value = Number(given);
        if (!ranges.has(field)) ranges.set(field, []);
        const all = ranges.get(field) as Range[];
        const range = (all[e] ??= {
          least: value,
          most: value,
          rises: true,
          falls: true,
          latest: new Map(),
        });
        range.least = Math.min(range.least, value);
        range.most = Math.max(range.most, value);
        const before = range.latest.get(row.agent) ?? value;
        range.rises &&= value >= before;
        range.falls &&= value <= before;
        range.latest.set(row.agent, value);
      }
  const fields = [...ranges].flatMap(([field, sparse]) => {
    const all = sparse.filter(Boolean).sort((a, b) => a.least - b.least);
    const apart = all.filter(({ least }, i) => i === 0 || least > all[i - 1].most);
    const oneWay = all.every(({ rises }) => rises) || all.every(({ falls }) => falls);
    const counts = oneWay && apart.length >= all.length / 2;
    return counts || all.every(({ least, most }) => least === most) ? [] : [field];
  });
  if (fields.length > MAX_FIELDS)
    fail(
      `The tracks have ${fields.length} further numbers; the limit is ${MAX_FIELDS}. Leave some out.`,
    );
  return fields.sort();
}
