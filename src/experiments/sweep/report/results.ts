import { csvLine } from '../../recording/formats/csv.js';
import { distinctNames } from '../../report/table.js';
import type { SweepResult } from '../job/job.js';
import type { MetricTable } from './metric-table.js';

const OWN = ['replication', 'seed', 'status', 'ticks', 'hash'];

/** The lines of results.csv: a header, and a row for each run. */
export function* resultLines(
  measured: MetricTable,
  results: Iterable<SweepResult>,
): Generator<string> {
  const { design } = measured;
  const [names, metrics] = [
    Object.keys(design.model.resolve(design.at(0).job.params)),
    [...measured.metrics.keys()],
  ];
  const params = distinctNames(names, [...OWN, 'error'], 'param');
  const measures = distinctNames(metrics, [...OWN, 'error', ...params], 'metric');
  yield csvLine([...params, ...OWN, ...measures, 'error']);
  for (const result of results) {
    const { replication, seed, status, ticks, hash, error } = result;
    const given = names.map((name) => result.params[name]);
    const values = metrics.map((name) => result.metrics?.[name]);
    yield csvLine([...given, replication, seed, status, ticks, hash, ...values, error]);
  }
}
