/** The table of every run's series, written a block at a time. */
import { numberToText } from '../../../base/files/to-json.js';
import { csvLine, csvSeed } from '../../recording/formats/csv.js';
import { parquet } from '../../recording/formats/parquet.js';
import { emptyBlock, type RecordedColumn } from '../../recording/tables/table.js';
import { distinctNames } from '../../report/table.js';
import type { Manifest } from '../folder/manifest.js';
import type { SweepResult } from '../job/job.js';
import type { Design } from '../plan/design.js';

/** The formats in which the table of series can be written. */
export type SeriesFormat = 'csv' | 'parquet';

const OWN: RecordedColumn[] = [
  { name: 'replication', type: 'whole' },
  { name: 'seed', type: 'text' },
  { name: 'tick', type: 'whole' },
];

/** A run's rows all start alike, so that part is made once. */
export function* seriesCsv(
  design: Design,
  metrics: readonly string[],
  results: Iterable<SweepResult>,
): Generator<string> {
  const { every = 1 } = design.plan;
  yield csvLine(columnsOf(design, metrics).map(({ name }) => name));
  for (const { params, replication, seed, series = {} } of results) {
    const start = csvLine([
      ...design.names.map((name) => params[name]),
      replication,
      csvSeed(seed),
    ]).slice(0, -1);
    const columns = metrics.map((name) => series[name] as readonly number[] | undefined);
    let text = '';
    for (let i = 0, rows = lengthOf(series); i < rows; i++) {
      text += `${start},${i * every}`;
      for (const values of columns) text += values ? `,${numberToText(values[i])}` : ',';
      text += '\n';
    }
    yield text;
  }
}

/** The same table as `seriesCsv`, in row groups of Parquet. */
export function* seriesParquet(
  design: Design,
  metrics: readonly string[],
  results: Iterable<SweepResult>,
  { model, plan, versions }: Manifest,
): Generator<Uint8Array> {
  const { every = 1, seed, params = {} } = plan;
  const columns = columnsOf(design, metrics);
  const encoder = parquet.start(columns, {
    pincer: versions.pincer,
    model: model.name,
    params,
    seed,
  });
  let block = emptyBlock({ columns });
  yield encoder.encode(block).body;
  for (const { params, replication, seed, series = {} } of results)
    for (let i = 0, rows = lengthOf(series); i < rows; i++) {
      if (block[0].length === parquet.blockRows) {
        yield encoder.encode(block).body;
        block = emptyBlock({ columns });
      }
      let column = 0;
      for (const name of design.names) block[column++].push(params[name]);
      for (const value of [replication, seed, i * every]) block[column++].push(value);
      for (const name of metrics) block[column++].push(series[name]?.[i] ?? null);
    }
  const { body, ending } = encoder.encode(block);
  yield* [body, ending as Uint8Array];
}

function columnsOf({ names, model }: Design, metrics: readonly string[]): RecordedColumn[] {
  const own = OWN.map(({ name }) => name);
  const params = distinctNames(names, own, 'param');
  const typeOf = (param: string): RecordedColumn['type'] => {
    const { default: initial, choices = [initial] } = model.specOf(param);
    const types = ['number', 'boolean'] as const;
    return types.find((type) => choices.every((one) => typeof one === type)) ?? 'data';
  };
  return [
    ...params.map((name, i) => ({ name, type: typeOf(names[i]) })),
    ...OWN,
    ...distinctNames(metrics, [...own, ...params], 'metric').map((name): RecordedColumn => ({
      name,
      type: 'number',
    })),
  ];
}

const lengthOf = (series: NonNullable<SweepResult['series']>): number =>
  Object.values(series)[0]?.length ?? 0;
