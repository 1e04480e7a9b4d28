/** The values that a study may give a parameter, and how likely each is beforehand. */
import { checkKeys, fail, positive, show, trueOrFalse } from '../../../base/errors.js';
import { clamp, exp, log, TAU } from '../../../base/math.js';
import { isRecord } from '../../../base/plain.js';
import type { Model } from '../../../streams/run/model.js';
import { normalCdf, normalQuantile } from '../../statistics/distributions.js';
import type { Params } from '../../sweep/job/job.js';
import { checkRange, checkValues } from '../../sweep/plan/factors.js';

/** Even from one number to another, or in its logarithm; normal; or one of a list. */
export type ParameterRange =
  | { readonly from: number; readonly to: number; readonly log?: boolean }
  | { readonly mean: number; readonly sd: number }
  | readonly unknown[];

/** A parameter, along a coordinate in which its likely values lie from 0 to 1. */
export interface Scale {
  readonly name: string;
  /** The coordinate's bounds. */
  readonly low: number;
  readonly high: number;
  /** How many values it has, if it is a list or an even range of whole numbers. */
  readonly levels?: number;
  valueAt(x: number): unknown;
  /** The coordinate below which this share of the prior lies. */
  quantile(share: number): number;
  density(x: number): number;
}

const MAX_PARAMETERS = 100;
/** A normal prior's coordinate goes from 0 to 1 over this many deviations. */
const SPAN = 6;
const UNIT = { low: 0, high: 1, quantile: (share: number) => share, density: () => 1 };

/** Checks the ranges against the model, and gives a scale for each. */
export function scalesOf(model: Model, ranges: Partial<Record<string, ParameterRange>>): Scale[] {
  const entries = isRecord(ranges) ? Object.entries(ranges) : [];
  if (entries.length === 0 || entries.length > MAX_PARAMETERS)
    fail(
      `A study needs the ranges of 1 to ${MAX_PARAMETERS} parameters, such as --range beta=0..1.`,
    );
  return entries.map(([name, range]) => scaleOf(model, name, range as ParameterRange));
}

/** The parameters at a point in the scales' coordinates. */
export const paramsAt = (scales: readonly Scale[], point: readonly number[]): Params =>
  Object.fromEntries(scales.map((scale, i) => [scale.name, scale.valueAt(point[i])]));

/** The point of the prior for a point of the unit cube. */
export const fromUnit = (scales: readonly Scale[], shares: readonly number[]): number[] =>
  scales.map((scale, i) => scale.quantile(shares[i]));

/** A point brought within bounds, as by mirrors at them. */
export const reflected = (scales: readonly Scale[], point: readonly number[]): number[] =>
  scales.map(({ low, high }, i) => {
    if (point[i] >= low && point[i] <= high) return point[i];
    const past = (point[i] < low ? low - point[i] : point[i] - high) % (2 * (high - low));
    const inward = Math.min(past, 2 * (high - low) - past);
    return point[i] < low ? low + inward : high - inward;
  });

function scaleOf(model: Model, name: string, range: ParameterRange): Scale {
  model.resolve({ [name]: undefined });
  if (Array.isArray(range)) {
    checkValues(model, name, range);
    if (range.length < 2) fail(`"${name}" has one value. Give it a range, or fix it with --set.`);
    const valueAt = (x: number): unknown =>
      range[Math.min(Math.floor(x * range.length), range.length - 1)];
    return { name, ...UNIT, valueAt, levels: range.length };
  }
  const { type, choices } = model.specOf(name);
  if (type !== 'number' || choices)
    fail(`"${name}" does not take every number, so it can have no range. List its values instead.`);
  if (!isRecord(range))
    fail(`The range of "${name}" must be such as { from: 0, to: 1 }, not ${show(range)}.`);
  return 'mean' in range ? normalScale(model, name, range) : evenScale(model, name, range);
}

function evenScale(
  model: Model,
  name: string,
  range: Extract<ParameterRange, { from: number }>,
): Scale {
  const { from, to } = checkRange(name, range, ['from', 'to', 'log']);
  if (from === to) fail(`"${name}" has one value. Give it a range, or fix it with --set.`);
  checkValues(model, name, [from, to]);
  const logarithmic = trueOrFalse(range.log ?? false, `"log" of the range of "${name}"`);
  if (logarithmic) positive(from, `The start of the logarithmic range of "${name}"`);
  const { integer } = model.specOf(name);
  const end = integer ? to + 1 : to;
  const valueAt = (x: number): number => {
    const value = logarithmic ? from * exp(x * log(end / from)) : from + x * (end - from);
    return clamp(integer ? Math.floor(value) : value, from, to);
  };
  return { name, ...UNIT, valueAt, levels: integer && !logarithmic ? end - from : undefined };
}

/** It is cut off at the parameter's own limits. */
function normalScale(
  model: Model,
  name: string,
  range: Extract<ParameterRange, { sd: number }>,
): Scale {
  checkKeys(range, ['mean', 'sd'], `The prior of "${name}"`);
  const { min = -Infinity, max = Infinity, integer } = model.specOf(name);
  const sd = positive(range.sd, `The deviation of "${name}"`);
  const { mean } = range;
  if (!Number.isFinite(mean) || mean < min || mean > max)
    fail(`The mean of "${name}" must be a number that the model allows, not ${show(mean)}.`);
  const [least, most] = [(min - mean) / sd, (max - mean) / sd];
  const [before, mass] = [normalCdf(least), normalCdf(most) - normalCdf(least)];
  return {
    name,
    low: 0.5 + least / SPAN,
    high: 0.5 + most / SPAN,
    valueAt(x) {
      const value = mean + (x - 0.5) * SPAN * sd;
      return clamp(integer ? Math.round(value) + 0 : value, min, max);
    },
    quantile: (share) => 0.5 + normalQuantile(before + share * mass) / SPAN,
    density: (x) => (SPAN * normalDensity((x - 0.5) * SPAN)) / mass,
  };
}

const normalDensity = (z: number): number => exp((-z * z) / 2) / Math.sqrt(TAU);
