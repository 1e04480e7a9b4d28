/** What the reports of studies share. */
import { asText } from '../../../base/files/to-json.js';
import { markup, type Markup } from '../../report/markup.js';
import type { Manifest } from '../../sweep/folder/manifest.js';
import { paramsText } from '../../sweep/job/difference.js';
import type { ParameterRange } from './ranges.js';
import type { StudyRuns } from './runs.js';

/** A paragraph that says which runs were made. */
export function aboutRuns(runs: StudyRuns, { plan }: Manifest): Markup {
  const fixed = paramsText(plan.params ?? {});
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
