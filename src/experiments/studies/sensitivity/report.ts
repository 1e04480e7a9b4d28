import { PALETTE } from '../../recording/formats/palette.js';
import { BOTTOM, clip, frame, linear, RIGHT, round, topBelow } from '../../report/axes.js';
import { Gallery, type ReportFile } from '../../report/gallery.js';
import { figure, markup, type Markup } from '../../report/markup.js';
import { studyPage } from '../../report/page.js';
import { linesOf, table, tableOf, type ReportTable } from '../../report/table.js';
import type { Manifest } from '../../sweep/folder/manifest.js';
import { aboutRuns } from '../shared/report.js';
import type { StudyRuns } from '../shared/runs.js';
import type { MorrisEffect } from './morris.js';
import type { SobolIndex } from './sobol.js';

type Finding = SobolIndex | MorrisEffect;
type Bar = readonly [value: number, low?: number, high?: number];

const MAX_BARS = 16;
/** The bars start here, to leave room for the parameters' names. */
const LEFT = 130;

const SOBOL = markup`A first-order index is the share of the variance of the metric's mean that a parameter
causes alone. A total index also counts what it causes together with others, so a parameter with a total
near 0 can be fixed anywhere in its range. The intervals are 95%.`;
const MORRIS = markup`An effect is the metric's change over a parameter's whole range, judged from a step of
half of it. Mu* is the mean size of the effects, with its 95% interval, and mu is their mean with its sign.
A large sigma says that the effect is curved, or depends on the other parameters.`;

/** The table, plots and page of a sensitivity analysis. */
export function* sensitivityFiles(
  found: readonly Finding[],
  runs: StudyRuns,
  manifest: Manifest,
): Generator<ReportFile> {
  const gallery = new Gallery();
  const sections = byMetric(found).map((rows) => {
    const [top] = rows;
    const noise = 'noise' in top && top.noise > 0 && Math.round(100 * top.noise);
    return markup`<h2>${top.metric}</h2>
${noise !== false && markup`<p>Chance makes ${noise}% of the variance between runs. The indices share out the rest.</p>`}
<div class="plots">${gallery.add(top.metric, 'parameter', barPlot(rows.slice(0, MAX_BARS)))}</div>
${table(ranking(rows), 'indices.csv')}`;
  });
  const body = markup`${aboutRuns(runs, manifest)}
${runs.cutOff && markup`<p class="cut">${runs.cutOff}</p>`}
<p>${'total' in found[0] ? SOBOL : MORRIS}</p>${sections}`;
  yield ['indices.csv', linesOf(ranking(found))];
  yield* gallery.files;
  yield ['report.html', [studyPage(manifest, 'sensitivity', body).text]];
}

/** For each metric, the parameters from the one that matters most. */
export function ranking(found: readonly Finding[]): ReportTable {
  const columns =
    'total' in found[0]
      ? ['first', 'first low', 'first high', 'total', 'total low', 'total high']
      : ['mu*', 'low', 'high', 'mu', 'sigma'];
  const cellsOf = (row: Finding): number[] =>
    'total' in row
      ? [row.first, ...row.firstInterval, row.total, ...row.totalInterval]
      : [row.muStar, ...row.muStarInterval, row.mu, row.sigma];
  const rows = byMetric(found)
    .flat()
    .map((row) => [row.metric, row.parameter, ...cellsOf(row)]);
  return tableOf(['metric', 'parameter', ...columns], rows);
}

function byMetric(found: readonly Finding[]): Finding[][] {
  const size = (row: Finding): number => ('total' in row ? row.total : row.muStar);
  return [...new Set(found.map(({ metric }) => metric))].map((name) =>
    found.filter(({ metric }) => metric === name).sort((a, b) => size(b) - size(a)),
  );
}

function barPlot(rows: readonly Finding[]): Markup {
  const [across, ...names] =
    'total' in rows[0] ? ['share of variance', 'total', 'first-order'] : ['effect', 'mu*', 'sigma'];
  const pairs = rows.map((row): Bar[] =>
    'total' in row
      ? [
          [row.total, ...row.totalInterval],
          [row.first, ...row.firstInterval],
        ]
      : [[row.muStar, ...row.muStarInterval], [row.sigma]],
  );
  const x = linear([0, ...(pairs.flat(2) as number[])], LEFT, RIGHT);
  const top = topBelow(names);
  const height = (BOTTOM - top) / rows.length;
  const thickness = round(Math.min(20, height * 0.38));
  const drawn = pairs.map((bars, row) => {
    const middle = round(top + (row + 0.5) * height);
    const marks = bars.map(([value, low, high], i) => {
      const y = round(middle + (i - 0.5) * thickness);
      return (
        Number.isFinite(value) &&
        markup`<path d="M${x.place(0)} ${y}H${x.place(value)}" stroke="${PALETTE[i]}" stroke-width="${thickness}"><title>${names[i]}: ${figure(value)}</title></path>
${low !== undefined && markup`<path d="M${x.place(low)} ${y}H${x.place(high)}" stroke="#222" stroke-width="1.5"/>`}`
      );
    });
    return markup`<text x="${LEFT}" y="${middle + 4}" text-anchor="end">${clip(rows[row].parameter, 16)}</text>${marks}`;
  });
  const zero = markup`<path d="M${x.place(0)} ${top}V${BOTTOM}" stroke="#777"/>`;
  return frame({ x, y: { place: Number, ticks: [] }, across, up: rows[0].metric, names }, [
    zero,
    drawn,
  ]);
}
