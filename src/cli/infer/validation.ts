/** What `pincer infer --evaluate` says, as text and as a page. */
import { plot, type IntervalMark } from '../../experiments/report/interval-plot.js';
import { markup, type Markup } from '../../experiments/report/markup.js';
import { pageOf } from '../../experiments/report/page.js';
import { estimate } from '../../experiments/statistics/estimates.js';
import { percent } from '../../node/tracks/summary.js';
import { UNKNOWN } from '../../strategy/inference/belief.js';
import type { Standing, Validation } from '../../strategy/inference/learned/cross-validate.js';

type Rows = readonly (readonly string[])[];

const NOTES = {
  standings:
    'Ticks count from the start of each match. Accuracy and log loss are among the known strategies. The baseline is a linear discriminant on a summary of the match so far.',
  calibration: 'Beliefs at all of those times, by their confidence.',
  confusions: 'What led at the end. Each row is a label.',
};

function headline({ matches, folds, tables, commonest, switches }: Validation): string {
  const chosen = tables > 0 ? ` Tables of moves were chosen in ${tables} of them.` : '';
  return (
    `${matches} ${switches.count > 0 ? 'stretches of ' : ''}matches were each judged by a matcher that had not seen them, in ${folds} ${folds > 1 ? 'folds' : 'fold'}.${chosen} ` +
    `Always naming the commonest label is right in ${percent(commonest)}.${switchesText(switches)}`
  );
}

function switchesText({ count, noticed, delay }: Validation['switches']): string {
  if (count === 0) return '';
  const after = delay === null ? '' : `, after a median of ${+delay.toPrecision(3)} ticks`;
  return ` Following whole matches, it noticed ${noticed} of ${count} changes of label${after}. In the tables, each stretch is judged as a match of its own.`;
}

function tablesOf({
  matches,
  standings,
  calibration,
  confusions,
}: Validation): [title: string, note: string, rows: Rows][] {
  const labels = Object.keys(confusions);
  const named = [
    ...new Set([
      ...labels,
      ...Object.values(confusions)
        .flatMap(Object.keys)
        .filter((name) => name !== UNKNOWN),
      UNKNOWN,
    ]),
  ];
  const range = ({ low, high }: IntervalMark): string =>
    `${(100 * low).toFixed(0)} to ${(100 * high).toFixed(0)}`;
  return [
    [
      'Accuracy over time',
      NOTES.standings,
      [
        ['tick', 'accuracy', '95% interval', 'baseline', 'log loss', 'of baseline', UNKNOWN],
        ...standings.map(({ at, accuracy, logLoss, unknown, baseline }) => [
          String(at),
          percent(accuracy),
          range(share(at, accuracy, matches)),
          percent(baseline.accuracy),
          logLoss.toFixed(3),
          baseline.logLoss.toFixed(3),
          percent(unknown),
        ]),
      ],
    ],
    [
      'Calibration',
      `${NOTES.calibration} The mean gap between confidence and accuracy is ${calibration.error.toFixed(3)}.`,
      [
        ['confidence', 'accuracy', 'beliefs'],
        ...calibration.bins.map(({ confidence, accuracy, count }) => [
          percent(confidence),
          percent(accuracy),
          String(count),
        ]),
      ],
    ],
    [
      'Confusions',
      NOTES.confusions,
      [
        ['', ...named],
        ...labels.map((label) => [
          label,
          ...named.map((name) =>
            String(new Map(Object.entries(confusions[label])).get(name) ?? '·'),
          ),
        ]),
      ],
    ],
  ];
}

/** The results of a cross-validation, for the terminal. */
export function validationText(validation: Validation): string {
  const parts = tablesOf(validation).map(([title, note, rows]) => {
    const widths = rows[0].map((_, c) => Math.max(...rows.map((row) => row[c].length)));
    const lines = rows.map((row) =>
      row
        .map((cell, c) => (c === 0 ? cell.padEnd(widths[c]) : cell.padStart(widths[c])))
        .join('  '),
    );
    return [`${title}. ${note}`, ...lines.map((line) => `  ${line}`)].join('\n');
  });
  return [headline(validation), ...parts].join('\n\n');
}

const point = (x: unknown, mean: number, n: number): IntervalMark => ({
  x,
  mean,
  sd: NaN,
  low: NaN,
  high: NaN,
  n,
  cut: false,
});

/** A share of `n` trials, with Wilson's interval. */
function share(x: unknown, mean: number, n: number): IntervalMark {
  const outcomes = new Uint8Array(n).fill(1, 0, Math.round(mean * n));
  return { ...estimate(outcomes, true), x, cut: false };
}

/** The results of a cross-validation, as a page with plots. */
export function validationPage(validation: Validation, file: string): Markup {
  const { matches, standings, calibration, commonest } = validation;
  const timed = standings.length > 1 ? standings.slice(0, -1) : standings;
  const overTime = (
    metric: string,
    lines: Record<string, [typeof point, (standing: Standing) => number]>,
  ): Markup => {
    const series = Object.entries(lines).map(([name, [mark, read]]) => ({
      name,
      marks: timed.map((standing) => mark(standing.at, read(standing), matches)),
    }));
    return plot({ metric, parameter: 'ticks since the start', joined: true, series });
  };
  const plots = [
    overTime('accuracy', {
      learned: [share, ({ accuracy }) => accuracy],
      'linear baseline': [share, ({ baseline }) => baseline.accuracy],
      'commonest label': [point, () => commonest],
    }),
    overTime('log loss', {
      learned: [point, ({ logLoss }) => logLoss],
      'linear baseline': [point, ({ baseline }) => baseline.logLoss],
    }),
    plot({
      metric: 'accuracy',
      parameter: 'confidence',
      joined: true,
      series: [
        {
          name: 'learned',
          marks: calibration.bins.map((bin) => share(bin.confidence, bin.accuracy, bin.count)),
        },
        { name: 'perfect calibration', marks: [0, 1].map((end) => point(end, end, matches)) },
      ],
    }),
    overTime('rate of unknown', { '': [share, ({ unknown }) => unknown] }),
  ];
  const sections = tablesOf(validation).map(([title, note, [header, ...rows]]) => {
    const lines = rows.map(
      ([first, ...cells]) =>
        markup`<tr><th>${first}${cells.map((cell) => markup`<td class="number">${cell}`)}\n`,
    );
    return markup`<h2>${title}</h2><p>${note}</p>
<div class="sheet"><table><tr>${header.map((name, c) => markup`<th${c > 0 && markup` class="number"`}>${name}`)}\n${lines}</table></div>\n`;
  });
  return pageOf(
    file,
    'how far to trust what is learned',
    markup`<p>${headline(validation)}</p>
<div class="plots">${plots}</div>${sections}`,
  );
}
