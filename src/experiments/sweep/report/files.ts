import { curvePlot } from '../../report/curve-plot.js';
import { Gallery, type ReportFile } from '../../report/gallery.js';
import { plot } from '../../report/interval-plot.js';
import { linesOf, type ReportTable } from '../../report/table.js';
import type { Manifest } from '../folder/manifest.js';
import type { StoredResult } from '../folder/study-folder.js';
import type { SweepResult } from '../job/job.js';
import type { Design } from '../plan/design.js';
import { chartsOf } from './charts.js';
import { curveLines, type CurveChart } from './curves.js';
import { MetricTable } from './metric-table.js';
import { page } from './page.js';
import { resultLines } from './results.js';
import { seriesCsv, seriesParquet, type SeriesFormat } from './series.js';
import { compare, rank, summarise } from './tables.js';

export const SWEEP_FILES = [
  'results.csv',
  'summary.csv',
  'differences.csv',
  'standings.csv',
  'report.html',
];
export const SERIES_FILES = ['series.csv', 'series.parquet', 'curves.csv'];

const EMPTY_TABLE: ReportTable = { header: [], rows: [], size: 0 };

/** What a report needs to know of a sweep, besides its results. */
export interface FinishedSweep {
  readonly design: Design;
  /** The runs of each condition, if they differ. */
  readonly counts: readonly number[] | undefined;
  readonly format: SeriesFormat;
}

/** A sweep's files. Each must be written before the next is asked for. */
export function* reportFiles(
  { design, counts, format }: FinishedSweep,
  manifest: Manifest,
  resultOf: StoredResult,
): Generator<ReportFile> {
  function* resultsIn(condition: number, series = true): Generator<SweepResult> {
    for (let i = 0; i < (counts?.[condition] ?? design.runs); i++)
      yield resultOf(condition, i, series);
  }
  function* results(series = false): Generator<SweepResult> {
    for (let condition = 0; condition < design.conditions; condition++)
      yield* resultsIn(condition, series);
  }
  const measured = new MetricTable(design, results(), counts);
  yield ['results.csv', resultLines(measured, results())];
  const tables = {
    summary: summarise(measured),
    differences: compare(measured),
    standings: rank(measured),
  };
  yield ['summary.csv', linesOf(tables.summary)];
  yield ['differences.csv', linesOf(tables.differences ?? EMPTY_TABLE)];
  if (tables.standings) yield ['standings.csv', linesOf(tables.standings)];
  const charts = new Map<string, CurveChart>();
  if (design.plan.every) {
    const own = [...measured.metrics.keys()].filter(
      (name) => !Object.hasOwn(design.plan.metrics ?? {}, name),
    );
    const write = format === 'parquet' ? seriesParquet : seriesCsv;
    yield [`series.${format}`, write(design, own, results(true), manifest)];
    yield ['curves.csv', curveLines(design, resultsIn, charts)];
  }
  const gallery = new Gallery();
  const curves = [...charts.values()].map(({ metric, where, curves }) =>
    gallery.add(metric, 'tick', curvePlot('tick', metric, curves, where && ` (${where})`)),
  );
  const plots = [...chartsOf(measured)].map((one) =>
    gallery.add(one.metric, one.parameter, plot(one)),
  );
  yield* gallery.files;
  yield ['report.html', [page(measured, manifest, { ...tables, plots, curves }).text]];
}
