import type { Manifest } from '../manifest.js';
import { markup, type Markup } from './markup.js';
import { shell, table } from './shell.js';
import { describe, MAX_COMPARISONS, type Sheet } from './tables.js';
import type { Tally } from './tally.js';

interface Findings {
  readonly plots: readonly Markup[];
  readonly curves: readonly Markup[];
  readonly summary: Sheet;
  readonly differences: Sheet | undefined;
  readonly standings: Sheet | undefined;
}

/** A sweep's report. */
export function page(tally: Tally, manifest: Manifest, findings: Findings): Markup {
  const { plan } = manifest;
  const { design, failures } = tally;
  const { plots, curves, summary, differences, standings } = findings;
  const cut = tally.count('cut-off');
  const fixed = describe(plan.params ?? {});
  const lost = failures.map(({ seed, params, status, error }) => [
    seed,
    describe(params),
    status,
    error,
  ]);
  const { conditions, runs } = design;
  const most = tally.counts?.reduce((a, b) => Math.max(a, b)) ?? runs;
  const least = tally.counts?.reduce((a, b) => Math.min(a, b)) ?? runs;
  const body = markup`<p>${tally.total} runs: ${conditions} conditions × ${least}${most > least && ` to ${most}`} replications, from the seed
<code>${plan.seed}</code>${fixed && `, with ${fixed}`}. ${tally.count('ended')} ended, ${cut} were cut off,
${tally.count('failed')} failed and ${tally.count('timed-out')} timed out.</p>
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
${table({ header: ['seed', 'parameters', 'status', 'error'], rows: lost, size: tally.count('failed') + tally.count('timed-out') }, 'results.csv')}`
}
<h2>To run it again</h2>
<p><code>pincer sweep --manifest manifest.json --out again</code></p>`;
  return shell(manifest, 'a sweep', body);
}

function differencesOf(sheet: Sheet | undefined): Markup {
  if (!sheet)
    return markup`<p>There would be over ${MAX_COMPARISONS} comparisons, so none is made.</p>`;
  if (sheet.size === 0)
    return markup`<p>A comparison needs a varied parameter, and 2 or more runs.</p>`;
  return markup`<p>Each row changes one parameter, and pairs the runs that share a seed. The effect
size is Cohen's d<sub>z</sub>. The p of Student's paired test is adjusted by Holm's method for all
${sheet.size} rows, and a row is bold if that is below 0.05. The intervals are not adjusted.</p>
${table(sheet, 'differences.csv')}`;
}
