/** What the reports of studies share. */
import { asText } from '../recording/table.js';
import type { Manifest } from '../sweep/manifest.js';
import { markup, type Markup } from '../sweep/report/markup.js';
import { describe, type Sheet } from '../sweep/report/tables.js';
import type { ParameterRange } from './ranges.js';
import type { Runs } from './runs.js';

export const sheetOf = (header: string[], rows: unknown[][]): Sheet => ({
  header,
  rows,
  size: rows.length,
});

/** A paragraph that says which runs were made. */
export function aboutRuns(runs: Runs, { plan }: Manifest): Markup {
  const fixed = describe(plan.params ?? {});
  const ranges = Object.entries(runs.options.ranges).map(
    ([name, range]) => `${name}=${rangeText(range as ParameterRange)}`,
  );
  return markup`<p>${runs.total} runs over <code>${ranges.join(', ')}</code>, from the seed
<code>${plan.seed}</code>${fixed && `, with ${fixed}`}.</p>
${runs.lost > 0 && markup`<p class="cut">${runs.lost} runs gave no result, and are left out. ${runs.firstLoss}</p>`}`;
}

function rangeText(range: ParameterRange): string {
  if ('mean' in range) return `normal(${range.mean},${range.sd})`;
  if (!('from' in range)) return range.map(asText).join();
  return range.log ? `log(${range.from}..${range.to})` : `${range.from}..${range.to}`;
}
