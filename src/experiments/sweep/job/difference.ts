import { asText, toJson } from '../../../base/files/to-json.js';
import type { FinishedRun, Outcome, Params } from './job.js';

/** Parameters as `name=value, name=value`. */
export const paramsText = (params: Params): string =>
  Object.entries(params)
    .map(([name, value]) => `${name}=${asText(value)}`)
    .join(', ');

/** A run, as a message names it. */
export const nameOf = ({ seed, params }: Pick<FinishedRun, 'seed' | 'params'>): string =>
  [`seed ${seed}`, paramsText(params)].filter(Boolean).join(', ');

/** How the repeat of a run differs from its result, as a sentence. Absent if they are the same. */
export function difference(made: FinishedRun, repeat: Outcome): string | undefined {
  const run = `The run with ${nameOf(made)}`;
  if (!repeat.metrics) return `${run} had a result, and has none when repeated (${repeat.error}).`;
  const [before, after] = [partsOf(made), partsOf(repeat)];
  for (const part of new Set([...before.keys(), ...after.keys()])) {
    const [was, is] = [before, after].map((parts) => `${parts.get(part) ?? 'absent'}`);
    if (was !== is) return `${run} does not repeat: its ${part} was ${was}, and is now ${is}.`;
  }
  if (made.series && toJson(made.series) !== toJson(repeat.series))
    return `${run} does not repeat: its series differ.`;
  return undefined;
}

const partsOf = ({
  metrics = {},
  ticks,
  status,
  hash,
}: Outcome): Map<string, string | number | undefined> =>
  new Map<string, string | number | undefined>([
    ...Object.entries(metrics).map(([name, value]) => [`metric "${name}"`, value] as const),
    ['last tick', ticks],
    ['status', status],
    ['hash', hash],
  ]);
