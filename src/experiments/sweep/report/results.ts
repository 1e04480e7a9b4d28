import { csvLine } from '../../recording/formats/text.js';
import type { SweepResult } from '../schedule.js';
import { apart } from './tables.js';
import type { Tally } from './tally.js';

const OWN = ['replication', 'seed', 'status', 'ticks', 'hash'];

/** The lines of results.csv: a header, and a row for each run. */
export function* resultLines(tally: Tally, results: Iterable<SweepResult>): Generator<string> {
  const { design } = tally;
  const [names, metrics] = [
    Object.keys(design.model.resolve(design.at(0).job.params)),
    [...tally.metrics.keys()],
  ];
  const params = apart(names, [...OWN, 'error'], 'param');
  const measures = apart(metrics, [...OWN, 'error', ...params], 'metric');
  yield csvLine([...params, ...OWN, ...measures, 'error']);
  for (const result of results) {
    const { replication, seed, status, ticks, hash, error } = result;
    const given = names.map((name) => result.params[name]);
    const measured = metrics.map((name) => result.metrics?.[name]);
    yield csvLine([...given, replication, seed, status, ticks, hash, ...measured, error]);
  }
}
