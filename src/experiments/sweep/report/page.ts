import { markup, type Markup } from '../../report/markup.js';
import { studyPage } from '../../report/page.js';
import { table, type ReportTable } from '../../report/table.js';
import type { Manifest } from '../folder/manifest.js';
import { paramsText } from '../job/difference.js';
import type { MetricTable } from './metric-table.js';
import { MAX_COMPARISONS } from './tables.js';

interface SweepFindings {
  readonly plots: readonly Markup[];
  readonly curves: readonly Markup[];
  readonly summary: ReportTable;
  readonly differences: ReportTable | undefined;
  readonly standings: ReportTable | undefined;
}

/** A sweep's report. */
export function page(measured: MetricTable, manifest: Manifest, findings: SweepFindings): Markup {
  const { plan } = manifest;
  const { design, failures } = measured;
  const { plots, curves, summary, differences, standings } = findings;
  const cut = measured.count('cut-off');
  const fixed = paramsText(plan.params ?? {});
  const lost = failures.map(({ seed, params, status, error }) => [
    seed,
    paramsText(params),
    status,
    error,
  ]);
  const { conditions, runs } = design;
  const most = measured.counts?.reduce((a, b) => Math.max(a, b)) ?? runs;
  const least = measured.counts?.reduce((a, b) => Math.min(a, b)) ?? runs;
  const body = markup`<p>${measured.total} runs: ${conditions} conditions × ${least}${most > least && ` to ${most}`} replications, from the seed
<code>${plan.seed}</code>${fixed && `, with ${fixed}`}. ${measured.count('ended')} ended, ${cut} were cut off,
${measured.count('failed')} failed and ${measured.count('timed-out')} timed out.</p>
${cut > 0 && markup`<p class="cut">A run that was cut off reached tick ${plan.ticks} before the model's own end. Its metrics count as they stood then, so a time or a total is only a bound. The rows that hold such runs are shaded.</p>`}
${
  standings &&
  markup`<h2>Standings</h2>
<p>Each pair plays on both sides with the same seeds. A margin is half the difference in
<code>${plan.tournament?.score}</code> between the two games, so 0 is an even match.</p>${table(standings, 'standings.csv')}`
}
${
  curves.length > 0 &&
  markup`<h2>Over time</h2>
<p>Mean curves with 95% confidence bands. A run that has ended keeps its last values. The figures of
every condition are in curves.csv.</p>
<div class="plots">${curves}</div>`
}
${
  plots.length > 0 &&
  markup`<h2>Plots</h2>
<p>Means with 95% confidence intervals, averaged over the parameters that a plot does not show.</p>
<div class="plots">${plots}</div>`
}
<h2>Conditions</h2>
<p>From low to high is a 95% confidence interval for the mean: Student's, or Wilson's for a metric
that is always 0 or 1.</p>${table(summary, 'summary.csv')}
<h2>Differences</h2>${differencesOf(differences)}
${
  lost.length > 0 &&
  markup`<h2>Runs without a result</h2>
<p>They are left out of every figure above, which biases it if they were not like the others.</p>
${table({ header: ['seed', 'parameters', 'status', 'error'], rows: lost, size: measured.count('failed') + measured.count('timed-out') }, 'results.csv')}`
}
<h2>To run it again</h2>
<p><code>pincer sweep --manifest manifest.json --out again</code></p>`;
  return studyPage(manifest, 'a sweep', body);
}

function differencesOf(rows: ReportTable | undefined): Markup {
  if (!rows)
    return markup`<p>There would be over ${MAX_COMPARISONS} comparisons, so none is made.</p>`;
  if (rows.size === 0)
    return markup`<p>A comparison needs a varied parameter, and 2 or more runs.</p>`;
  return markup`<p>Each row changes one parameter, and pairs the runs that share a seed. The effect
size is Cohen's d<sub>z</sub>. The p of Student's paired test is adjusted by Holm's method for all
${rows.size} rows, and a row is bold if that is below 0.05. The intervals are not adjusted.</p>
${table(rows, 'differences.csv')}`;
}
