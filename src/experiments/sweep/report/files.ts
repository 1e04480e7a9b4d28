import { csvLine } from '../../recording/formats/text.js';
import type { Design } from '../design.js';
import type { Manifest } from '../manifest.js';
import type { SeriesFormat } from '../options.js';
import type { SweepResult } from '../schedule.js';
import { chartsOf } from './charts.js';
import { curvePlot } from './curve-plot.js';
import { curveLines, type CurveChart } from './curves.js';
import type { Markup } from './markup.js';
import { page } from './page.js';
import { plotName } from './plot-name.js';
import { plot } from './plot.js';
import { resultLines } from './results.js';
import { seriesCsv, seriesParquet } from './series.js';
import { compare, rank, summarise, type Sheet } from './tables.js';
import { Tally } from './tally.js';

/** A file's name in the study's folder, and its contents. */
export type ReportFile = [name: string, contents: Iterable<string | Uint8Array>];

export const SWEEP_FILES = [
  'results.csv',
  'summary.csv',
  'differences.csv',
  'standings.csv',
  'report.html',
];
export const SERIES_FILES = ['series.csv', 'series.parquet', 'curves.csv'];

const NO_SHEET: Sheet = { header: [], rows: [], size: 0 };

export interface Swept {
  readonly design: Design;
  /** The runs of each condition, if they differ. */
  readonly counts: readonly number[] | undefined;
  readonly format: SeriesFormat;
}

/** A sweep's files. Each must be written before the next is asked for. */
export function* reportFiles(
  { design, counts, format }: Swept,
  manifest: Manifest,
  resultOf: (condition: number, replication: number, series: boolean) => SweepResult,
): Generator<ReportFile> {
  function* resultsIn(condition: number, series = true): Generator<SweepResult> {
    for (let i = 0; i < (counts?.[condition] ?? design.runs); i++)
      yield resultOf(condition, i, series);
  }
  function* results(series = false): Generator<SweepResult> {
    for (let condition = 0; condition < design.conditions; condition++)
      yield* resultsIn(condition, series);
  }
  const tally = new Tally(design, results(), counts);
  yield ['results.csv', resultLines(tally, results())];
  const sheets = { summary: summarise(tally), differences: compare(tally), standings: rank(tally) };
  yield ['summary.csv', linesOf(sheets.summary)];
  yield ['differences.csv', linesOf(sheets.differences ?? NO_SHEET)];
  if (sheets.standings) yield ['standings.csv', linesOf(sheets.standings)];
  const charts = new Map<string, CurveChart>();
  if (design.plan.every) {
    const own = [...tally.metrics.keys()].filter(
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
  const plots = [...chartsOf(tally)].map((one) =>
    gallery.add(one.metric, one.parameter, plot(one)),
  );
  yield* gallery.files;
  yield ['report.html', [page(tally, manifest, { ...sheets, plots, curves }).text]];
}

/** A report's plots, each of which is also a file. */
export class Gallery {
  readonly files: ReportFile[] = [];
  readonly #taken = new Set<string>();

  add(metric: string, parameter: string, picture: Markup): Markup {
    this.files.push([`plots/${plotName({ metric, parameter }, this.#taken)}`, [picture.text]]);
    return picture;
  }
}

export function* linesOf({ header, rows }: Pick<Sheet, 'header' | 'rows'>): Generator<string> {
  yield csvLine(header);
  for (const row of rows) yield csvLine(row.map((value) => (Number.isNaN(value) ? null : value)));
}
