/** What the report plots: each metric against each parameter that varies. */
import { asText } from '../../../base/files/to-json.js';
import type { Chart } from '../../report/interval-plot.js';
import type { Factor } from '../plan/factors.js';
import type { MetricTable } from './metric-table.js';

const MAX_SERIES = 6;
const MAX_MARKS = 1000;
const MAX_CHARTS = 200;

/** A chart of each metric against each parameter that varies, up to 200. */
export function* chartsOf(measured: MetricTable): Generator<Chart> {
  const varying = measured.design.factors.filter(({ size }) => size > 1);
  let count = 0;
  for (const metric of measured.metrics.keys())
    for (const factor of varying)
      for (const parameter of factor.names) {
        if (count++ === MAX_CHARTS) return;
        const split = varying.find(
          (other) => other !== factor && other.type === 'grid' && other.size <= MAX_SERIES,
        );
        yield chart(measured, metric, factor, parameter, split);
      }
}

/** A series for each level of `split`. The other factors are averaged over. */
function chart(
  measured: MetricTable,
  metric: string,
  factor: Factor,
  parameter: string,
  split?: Factor,
): Chart {
  const { design } = measured;
  const skip = factor.type === 'tournament' ? 1 : Math.ceil(factor.size / MAX_MARKS);
  const groups = Array.from(
    { length: split?.size ?? 1 },
    () => new Map<string, [unknown, number[]]>(),
  );
  for (let condition = 0; condition < design.conditions; condition++) {
    const level = design.levelOf(factor, condition);
    if (level % skip !== 0) continue;
    const x = factor.at(level)[parameter];
    const key =
      factor.type === 'tournament' || factor.type === 'design' ? asText(x) : String(level);
    const group = groups[split ? design.levelOf(split, condition) : 0];
    if (!group.has(key)) group.set(key, [x, []]);
    group.get(key)?.[1].push(condition);
  }
  const series = groups.map((group, level) => ({
    name: split ? `${split.names[0]}=${asText(split.at(level)[split.names[0]])}` : '',
    marks: [...group.values()].map(([x, conditions]) => ({
      ...measured.estimate(metric, conditions),
      x,
      cut: conditions.some((condition) => measured.count('cut-off', condition) > 0),
    })),
  }));
  return { metric, parameter, joined: factor.type === 'grid', series };
}
