/** What the report plots: each metric against each parameter that varies. */
import { asText } from '../../recording/table.js';
import type { Factor } from '../factors.js';
import type { Estimate } from './statistics.js';
import type { Tally } from './tally.js';

export interface Mark extends Estimate {
  readonly x: unknown;
  /** Whether any of its runs was cut off. */
  readonly cut: boolean;
}

export interface Chart {
  readonly metric: string;
  readonly parameter: string;
  /** Whether the marks are steps along the parameter, and not a scatter. */
  readonly joined: boolean;
  readonly series: readonly { readonly name: string; readonly marks: readonly Mark[] }[];
}

const MAX_SERIES = 6;
const MAX_MARKS = 1000;
const MAX_CHARTS = 200;

export function* chartsOf(tally: Tally): Generator<Chart> {
  const varying = tally.design.factors.filter(({ size }) => size > 1);
  let count = 0;
  for (const metric of tally.metrics.keys())
    for (const factor of varying)
      for (const parameter of factor.names) {
        if (count++ === MAX_CHARTS) return;
        const split = varying.find(
          (other) => other !== factor && other.type === 'grid' && other.size <= MAX_SERIES,
        );
        yield chart(tally, metric, factor, parameter, split);
      }
}

/** A series for each level of `split`. The other factors are averaged over. */
function chart(
  tally: Tally,
  metric: string,
  factor: Factor,
  parameter: string,
  split?: Factor,
): Chart {
  const { design } = tally;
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
      ...tally.estimate(metric, conditions),
      x,
      cut: conditions.some((condition) => tally.count('cut-off', condition) > 0),
    })),
  }));
  return { metric, parameter, joined: factor.type === 'grid', series };
}
