/** The dimensions of a sweep. */
import { at, checkKeys, fail, positive, show, whole } from '../../../base/errors.js';
import { toJson } from '../../../base/files/to-json.js';
import { isRecord } from '../../../base/plain.js';
import { Random } from '../../../base/random.js';
import type { Model } from '../../../streams/run/model.js';
import type { Params } from '../job/job.js';
import type { Plan, Range, Tournament } from './plan.js';

/** One dimension of a design: some parameters, and their values at each of its levels. */
export interface Factor {
  readonly type: 'design' | 'grid' | 'sample' | 'tournament';
  /** The parameters that it sets. */
  readonly names: readonly string[];
  readonly size: number;
  /** Their values at one of its levels. */
  at(level: number): Params;
}

const MAX_POINTS = 1_000_000;
const MAX_PLAYERS = 1000;

/** One parameter, with a level for each value of a list or a range. */
export function gridFactor(model: Model, name: string, values: readonly unknown[] | Range): Factor {
  if (!Array.isArray(values)) return rangeFactor(model, name, values as Range);
  checkValues(model, name, values);
  return listed(
    'grid',
    [name],
    values.map((value: unknown) => ({ [name]: value })),
  );
}

/** Rows may repeat, since an outside tool may need a result for each. */
export function designFactor(model: Model, rows: readonly Params[]): Factor {
  if (
    !Array.isArray(rows) ||
    rows.length === 0 ||
    rows.length > MAX_POINTS ||
    !rows.every(isRecord)
  )
    fail('A design is a list of 1 to a million rows of parameters, such as [{ beta: 0.5 }].');
  const names = Object.keys(rows[0]);
  const levels = rows.map((row, i) =>
    at(`Row ${i + 1} of the design`, () => {
      if (Object.keys(row).length !== names.length || names.some((name) => row[name] === undefined))
        fail(`It must give values to ${names.join(', ')}, as the first does, and to nothing else.`);
      for (const name of names) checkValues(model, name, [row[name]]);
      return Object.fromEntries(names.map((name) => [name, row[name]]));
    }),
  );
  return listed('design', names, levels);
}

/** A Latin hypercube, with a level for each point. */
export function sampleFactor(
  model: Model,
  sample: NonNullable<Plan['sample']>,
  seed: string,
): Factor {
  checkKeys(sample, ['points', 'ranges'], 'A sample');
  const count = whole(sample.points, 'The number of points in a sample', 1, MAX_POINTS);
  const names = Object.keys(sample.ranges ?? {});
  if (names.length === 0) fail('A sample needs the range of at least one parameter.');
  const points = Array.from({ length: count }, (): Params => ({}));
  for (const name of names) {
    const { from, to } = checkRange(name, sample.ranges[name] as Range, ['from', 'to']);
    checkValues(model, name, from === to ? [from] : [from, to]);
    const { integer, choices } = model.specOf(name);
    if (choices) fail(`"${name}" has a fixed set of values, so vary it, and do not sample it.`);
    const random = new Random(seed, `sample:${name}`);
    random.permutation(count).forEach((part, i) => {
      const share = (part + random.next()) / count;
      points[i][name] = integer
        ? from + Math.floor(share * (to - from + 1))
        : from + share * (to - from);
    });
  }
  // Whole numbers can make two points the same, and their runs would be the same too.
  return listed('sample', names, [...new Map(points.map((one) => [toJson(one), one])).values()]);
}

/** A level for each game: every ordered pair of two players. */
export function tournamentFactor(model: Model, tournament: Tournament): Factor {
  checkKeys(tournament, ['sides', 'players', 'score'], 'A tournament');
  const { sides } = tournament;
  if (sides?.length !== 2)
    fail("A tournament needs two sides: the parameters that name each one's strategy.");
  const [home, away] = sides;
  model.resolve({ [home]: undefined, [away]: undefined });
  const players =
    tournament.players ??
    model.specOf(home).choices?.filter((one) => model.specOf(away).choices?.includes(one)) ??
    [];
  if (players.length < 2 || players.length > MAX_PLAYERS)
    fail(`A tournament needs 2 to ${MAX_PLAYERS} players that both "${home}" and "${away}" allow.`);
  for (const side of sides) checkValues(model, side, players);
  const games = players.flatMap((one) =>
    players.filter((other) => other !== one).map((other) => ({ [home]: one, [away]: other })),
  );
  return listed('tournament', sides, games);
}

/** Throws unless the model allows each value, each is there once, and JSON can carry it. */
export function checkValues(model: Model, name: string, values: readonly unknown[]): void {
  if (values.length === 0) fail(`"${name}" needs at least one value.`);
  const seen = new Set<string>();
  for (const value of values) {
    model.resolve({ [name]: value });
    const text = toJson(value);
    if (seen.has(text)) fail(`"${name}" has the value ${text} twice. For repeats, raise the runs.`);
    seen.add(text);
    if (!isJson(value))
      fail(`"${name}" is given ${show(value)}, and a sweep takes only JSON data.`);
  }
}

function isJson(value: unknown): boolean {
  if (Array.isArray(value)) return Array.from(value).every(isJson);
  if (isRecord(value)) return Object.values(value).every(isJson);
  if (typeof value === 'number') return !Number.isNaN(value);
  return value === null || typeof value === 'string' || typeof value === 'boolean';
}

/** Its values are worked out when asked for, so a range of millions costs nothing. */
function rangeFactor(model: Model, name: string, range: Range): Factor {
  const { from, to, step = 1 } = checkRange(name, range, ['from', 'to', 'step']);
  positive(step, `The step of "${name}"`);
  const size = Math.floor((to - from) / step + 1e-9) + 1;
  // Rounding to the decimals that were written gives 0.3, and not 0.30000000000000004.
  const decimals = Math.min(100, Math.max(decimalsOf(from), decimalsOf(step)));
  const value = (level: number): number => Number((from + level * step).toFixed(decimals)) + 0;
  const probes = model.specOf(name).choices ? Array(Math.min(size, 1000)).keys() : [0, 1];
  const levels = new Set([...probes, size - 1].filter((level) => level < size));
  checkValues(model, name, [...levels].map(value));
  return { type: 'grid', names: [name], size, at: (level) => ({ [name]: value(level) }) };
}

/** Throws unless the range has finite ends in rising order, and only these `keys`. */
export function checkRange(name: string, range: Range, keys: string[]): Range {
  if (!Number.isFinite(range?.from) || !Number.isFinite(range.to))
    fail(`"${name}" needs a list of values, or a range with finite numbers as from and to.`);
  checkKeys(range, keys, `The range of "${name}"`);
  if (range.to < range.from)
    fail(`The range of "${name}" runs from ${range.from} down to ${range.to}. Swap the two.`);
  return range;
}

function decimalsOf(value: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent));
}

function listed(type: Factor['type'], names: readonly string[], levels: Params[]): Factor {
  return { type, names, size: levels.length, at: (level) => levels[level] };
}
