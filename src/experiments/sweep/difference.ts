import { toJson } from '../recording/json.js';
import type { MadeRun, Outcome } from './execute.js';
import { describe } from './report/tables.js';

/** A run, as a message names it. */
export const nameOf = ({ seed, params }: Pick<MadeRun, 'seed' | 'params'>): string =>
  [`seed ${seed}`, describe(params)].filter(Boolean).join(', ');

/** How the repeat of a run differs from its result, as a sentence. Absent if they are the same. */
export function difference(made: MadeRun, repeat: Outcome): string | undefined {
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
