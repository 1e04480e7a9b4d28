import { PALETTE } from '../../recording/formats/palette.js';
import { BOTTOM, frame, LEFT, linear, RIGHT, round, topBelow } from '../../report/axes.js';
import { curvePlot } from '../../report/curve-plot.js';
import { Gallery, type ReportFile } from '../../report/gallery.js';
import { figure, markup, type Markup } from '../../report/markup.js';
import { studyPage } from '../../report/page.js';
import { distinctNames, linesOf, table, tableOf, type ReportTable } from '../../report/table.js';
import type { Manifest } from '../../sweep/folder/manifest.js';
import type { Scale } from '../shared/ranges.js';
import { aboutRuns } from '../shared/report.js';
import type { StudyRuns } from '../shared/runs.js';
import type { FittedValue } from './findings.js';
import type { Calibration, Posterior } from './options.js';

interface CalibrationFindings {
  readonly found: Calibration;
  readonly comparisons: readonly FittedValue[];
  readonly warnings: readonly string[];
}

const BINS = 30;
/** Up to this many parameters have every pair plotted. With more, only those that trade off are. */
const ALL_PAIRS = 3;

/** The tables, plots and page of a calibration. */
export function* calibrationFiles(
  { found, comparisons, warnings }: CalibrationFindings,
  runs: StudyRuns,
  manifest: Manifest,
): Generator<ReportFile> {
  const { posterior, loss } = found;
  const names = runs.scales.map(({ name }) => name);
  const gallery = new Gallery();
  const timed = comparisons.filter(({ tick }) => tick !== undefined);
  const totals = comparisons.filter(({ tick }) => tick === undefined);
  const fits = [...new Set(timed.map(({ metric }) => metric))].map((metric) =>
    gallery.add(metric, 'tick', fitPlot(timed.filter((one) => one.metric === metric))),
  );
  const parameters = parameterTable(names, found);
  const body = markup`${aboutRuns(runs, manifest)}
${warnings.map((warning) => markup`<p class="cut">${warning}</p>`)}
<h2>Parameters</h2>
${
  posterior &&
  markup`<p>From low to high is the central 90% of the posterior. Its width is given as a share of the prior's.
The closest point has the least loss, but takes the data's luck for a parameter's doing. So the best is the
median, if that fits as well as chance allows.</p>`
}
${table(parameters, 'parameters.csv')}
<h2>Fit</h2>
<p>The fit is the mean of runs at the best parameters, and misses the data by ${figure(100 * loss)}% of their
size. From low to high lie 90% of single runs from the ${posterior ? 'posterior' : 'best fit'}, with errors of measurement.</p>
<div class="plots">${fits}</div>${totals.length > 0 && table(fitSheet(totals), 'fit.csv')}
${
  posterior &&
  markup`<h2>Posterior</h2>
<p>${posterior.particles.length} particles, worth ${Math.round(posterior.effectiveSize)} of equal weight. Each parameter
is drawn across its whole range, so one that the data pin down has a narrow peak.</p>
<div class="plots">${runs.scales.map((scale) => gallery.add('posterior', scale.name, histogram(scale, posterior)))}${pairPlots(posterior, gallery)}</div>`
}`;
  yield ['parameters.csv', linesOf(parameters)];
  yield ['fit.csv', linesOf(fitSheet(comparisons))];
  if (posterior) {
    const rows = posterior.particles.map(({ params, weight }) => [
      ...names.map((name) => params[name]),
      weight,
    ]);
    yield [
      'posterior.csv',
      linesOf({ header: [...distinctNames(names, ['weight'], 'param'), 'weight'], rows }),
    ];
  }
  yield* gallery.files;
  yield ['report.html', [studyPage(manifest, 'a calibration', body).text]];
}

/** A row for each parameter, with its best value and its posterior. */
export function parameterTable(
  names: readonly string[],
  { params, closest, posterior }: Calibration,
): ReportTable {
  if (!posterior)
    return tableOf(
      ['parameter', 'best'],
      names.map((name) => [name, params[name]]),
    );
  return tableOf(
    [
      'parameter',
      'best',
      'closest',
      'median',
      'low',
      'high',
      'mean',
      'sd',
      'width',
      'pinned down',
      'trades with',
    ],
    posterior.marginals.map(
      ({ parameter, median, low, high, mean, sd, width, pinned, tradesWith = '' }) => [
        ...[
          parameter,
          params[parameter],
          closest.params[parameter],
          median,
          low,
          high,
          mean,
          sd,
          width,
        ],
        ...[pinned ? 'yes' : 'no', tradesWith],
      ],
    ),
  );
}

const fitSheet = (comparisons: readonly FittedValue[]): ReportTable =>
  tableOf(
    ['metric', 'tick', 'observed', 'fit', 'low', 'high', 'closest'],
    comparisons.map(({ metric, tick, observed, fit, low, high, closest }) => [
      metric,
      tick ?? 'end',
      observed,
      fit,
      low,
      high,
      closest,
    ]),
  );

const fitPlot = (rows: readonly FittedValue[]): Markup =>
  curvePlot('tick', rows[0].metric, [
    {
      name: 'best fit, and 90% of runs',
      points: rows.map(({ tick = 0, fit, low, high }) => ({ x: tick, y: fit, low, high })),
    },
    {
      name: 'observed',
      dots: true,
      points: rows.map(({ tick = 0, observed }) => ({ x: tick, y: observed })),
    },
    ...(rows.some(({ fit, closest }) => fit !== closest)
      ? [
          {
            name: 'closest',
            points: rows.map(({ tick = 0, closest }) => ({ x: tick, y: closest })),
          },
        ]
      : []),
  ]);

function histogram(scale: Scale, { particles }: Posterior): Markup {
  const values = particles.map(({ params }) => params[scale.name]);
  const [from, to] = [Math.min(...values), Math.max(...values)];
  const prior = [0.001, 0.999].map((share) => scale.valueAt(scale.quantile(share)) as number);
  const x = linear([from, to, ...prior], LEFT, RIGHT);
  const [start, pixels] = [x.place(from), x.place(to) - x.place(from)];
  const width = Math.max(4, pixels / BINS);
  const shares = new Array<number>(Math.max(1, Math.ceil(pixels / width))).fill(0);
  values.forEach((value, i) => {
    shares[Math.min(shares.length - 1, Math.floor((x.place(value) - start) / width))] +=
      particles[i].weight;
  });
  const y = linear([0, ...shares], BOTTOM, topBelow([]));
  const bars = shares.map(
    (share, i) => `M${round(start + (i + 0.5) * width)} ${y.place(0)}V${y.place(share)}`,
  );
  const drawn = markup`<path d="${bars.join('')}" stroke="${PALETTE[0]}" stroke-width="${round(width - 0.5)}"/>`;
  return frame({ x, y, across: scale.name, up: 'share of the posterior', names: [] }, drawn);
}

function pairPlots({ marginals, particles }: Posterior, gallery: Gallery): Markup[] {
  return marginals.flatMap((one, i) =>
    marginals
      .slice(i + 1)
      .filter(
        (other) =>
          marginals.length <= ALL_PAIRS ||
          one.tradesWith === other.parameter ||
          other.tradesWith === one.parameter,
      )
      .map(({ parameter }) => {
        const points = particles.map(({ params }) => ({
          x: params[one.parameter],
          y: params[parameter],
        }));
        return gallery.add(
          parameter,
          one.parameter,
          curvePlot(one.parameter, parameter, [{ name: '', dots: true, points }]),
        );
      }),
  );
}
