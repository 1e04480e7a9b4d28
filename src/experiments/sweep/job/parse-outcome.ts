/** Outcomes as they come back from a run log, a manifest or a queue. JSON holds NaN as null. */
import * as z from 'zod/mini';
import { isRecord } from '../../../base/plain.js';
import type { FinishedRun, Outcome, Series } from './job.js';

/** Whether all are numbers, once each null has been made NaN again. In place, since a series is long. */
function restoreNumbers(values: unknown[]): boolean {
  for (let i = 0; i < values.length; i++) if (typeof (values[i] ??= NaN) !== 'number') return false;
  return true;
}

const METRICS = z.custom<Record<string, number>>(
  (metrics) =>
    isRecord(metrics) &&
    Object.keys(metrics).every((name) => typeof (metrics[name] ??= NaN) === 'number'),
);
const SERIES = z.custom<Series>(
  (series) =>
    isRecord(series) &&
    Object.values(series).every((values) => Array.isArray(values) && restoreNumbers(values)),
);
const OUTCOME = z.discriminatedUnion('status', [
  z.object({
    status: z.enum(['ended', 'cut-off']),
    ticks: z.number(),
    hash: z.string(),
    metrics: METRICS,
    commands: z.optional(z.custom<Outcome['commands']>(Array.isArray)),
    series: z.optional(SERIES),
  }),
  z.object({ status: z.enum(['failed', 'timed-out']), error: z.string() }),
]);

/** The outcome in a parsed piece of JSON. Absent if it holds no whole one. */
export const outcomeIn = (data: unknown): Outcome | undefined => OUTCOME.safeParse(data).data;

/** The run in a parsed piece of JSON. Absent if it holds no whole one. */
export function runIn(data: unknown): FinishedRun | undefined {
  const outcome = outcomeIn(data);
  if (!outcome) return undefined;
  const { seed, params } = data as Record<string, unknown>;
  return typeof seed === 'string' && isRecord(params) ? { seed, params, ...outcome } : undefined;
}
