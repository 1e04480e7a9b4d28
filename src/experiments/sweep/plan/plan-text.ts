/** A plan, as it is typed on the command line. */
import { fail } from '../../../base/errors.js';
import type { Model } from '../../../streams/run/model.js';
import type { Amount, Plan, Range, Tournament } from './plan.js';

type Assignments = readonly (readonly [name: string, text: string])[];

/** The flags of `pincer sweep` that make a plan. */
export interface PlanText {
  vary?: Assignments;
  sample?: Assignments;
  samples?: number;
  tournament?: string;
  score?: string;
  metric?: readonly string[];
  precision?: readonly string[];
}

/** Parses the values in the flags, each by the type of its parameter. */
export function planFromText(model: Model, text: PlanText): Plan {
  const { vary = [], sample, samples, tournament, score, metric, precision } = text;
  if (!sample !== !samples)
    fail('A Latin hypercube needs both --sample NAME=FROM..TO and --samples N.');
  if (!tournament !== !score)
    fail('A tournament needs both --tournament SIDE,SIDE and --score METRIC.');
  const range = (name: string, typed: string): Range =>
    rangeOf(typed) ?? fail(`--sample takes a range, such as ${name}=0..1, not "${typed}".`);
  return {
    vary: byName(vary, (name, typed) => rangeOf(typed) ?? listOf(model, name, typed)),
    sample: sample && { points: samples as number, ranges: byName(sample, range) },
    tournament: tournament ? tournamentOf(model, tournament, score as string) : undefined,
    metrics: metric && metricsOf(metric),
    precision: precision && amountsOf(precision, '--precision'),
  };
}

/** Each is `NAME=FORMULA`, or a formula that is its own name. */
function metricsOf(texts: readonly string[]): Record<string, string> {
  const named = texts.map((text) => {
    const [, name = text, formula = text] = /^([^(=]+)=(.*)$/.exec(text) ?? [];
    return [name.trim(), formula.trim()] as const;
  });
  return byName(named, (_, formula) => formula);
}

/** Each is `METRIC=0.02` or `METRIC=5%`. */
export function amountsOf(texts: readonly string[], option: string): Record<string, Amount> {
  const named = texts.map((text) => {
    const [, name, amount] =
      /^(.+)=\s*([\d.e+-]+%?)\s*$/.exec(text) ??
      fail(`${option} takes a metric and an amount, such as won=0.02 or won=5%, not "${text}".`);
    return [name.trim(), amount] as const;
  });
  return byName(named, (_, amount) => (amount.endsWith('%') ? (amount as Amount) : Number(amount)));
}

/** Reads each assignment, and refuses a name that is given twice. */
export function byName<T>(
  settings: Assignments,
  read: (name: string, text: string) => T,
): Record<string, T> {
  const names = settings.map(([name]) => name);
  const twice = names.find((name, i) => names.indexOf(name) !== i);
  if (twice) fail(`"${twice}" is given twice. Put all of its values in one option.`);
  return Object.fromEntries(settings.map(([name, text]) => [name, read(name, text)]));
}

/** The range in `FROM..TO` or `FROM..TO:STEP`. Absent for any other text. */
export function rangeOf(text: string): Range | undefined {
  const parts = /^([^:]+?)\.\.([^:.][^:]*)(?::(.+))?$/.exec(text)?.slice(1);
  const numbers = parts?.filter((part) => part !== undefined).map(Number);
  if (!numbers || numbers.some(Number.isNaN)) return undefined;
  const [from, to, step] = numbers;
  return numbers.length > 2 ? { from, to, step } : { from, to };
}

/** The values of a parameter in `A,B,C`. */
export function listOf(model: Model, name: string, text: string): unknown[] {
  // Vectors, lists and objects have commas of their own.
  const named = model.assigns(name) && !/^\s*[[{]/.test(text);
  if (typeof model.specOf(name).default === 'object' && !named)
    return model.parse(name, `[${text}]`) as unknown[];
  const values = text.split(',').map((value) => value.trim());
  if (values.includes('')) fail(`The values of "${name}" have a gap. Write them as ${name}=A,B,C.`);
  const parsed = values.map((value) => model.parse(name, value));
  if (parsed.every((value) => typeof value === 'number')) refuseSplitNumber(name, text);
  return parsed;
}

/** A comma inside one number shows by a zero that leads nothing else, or by uneven spacing. */
function refuseSplitNumber(name: string, text: string): void {
  const [split] =
    /(?<![^,\s])[+-]?(?:0|[1-9]\d*),0\d[\d.]*/.exec(text) ??
    (/,\s/.test(text) ? /\d+,\d{3}(?!\d)/.exec(text) : null) ??
    [];
  if (split !== undefined)
    fail(
      `The values of "${name}" hold ${split}, which may be one number or two. A comma parts ` +
        'values, so write a thousand as 1000, and a twentieth as 0.05.',
    );
}

function tournamentOf(model: Model, text: string, score: string): Tournament {
  const [, first, second, players] =
    /^\s*([^,=]+?)\s*,\s*([^,=]+?)\s*(?:=(.*))?$/.exec(text) ??
    fail(`--tournament takes two parameters, such as red,blue or red,blue=A,B,C, not "${text}".`);
  return {
    sides: [first, second],
    score,
    players: players === undefined ? players : listOf(model, first, players),
  };
}
