// What every suite uses to time contenders side by side and to print the result.

export const median = (values) => quantile(values, 0.5);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}

/** Three significant digits, with separators. */
export const figure = (value) =>
  Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 6 });

/** The mean of scores from 0 to 1 as a percentage, with the reach of its 95% interval. */
export function share(scores) {
  const centre = mean(scores);
  const variance = mean(scores.map((score) => (score - centre) ** 2)) / (scores.length - 1);
  // Where all scores are alike, the rule of three bounds what was not seen.
  const reach = variance > 0 ? 1.96 * Math.sqrt(variance) : 3 / scores.length;
  return `${(100 * centre).toFixed(1)}% ± ${(100 * reach).toFixed(1)}`;
}

/**
 * Times each contender once a round, in turn, so that all meet the same noise. A contender is a
 * function of the round's number, and may be async. Returns, by name, the median and quartiles in
 * milliseconds, and what each timed round returned.
 */
export async function race(contenders, { rounds = 9, warmUp = 2 } = {}) {
  const laps = Object.entries(contenders).map(([name, go]) => ({
    name,
    go,
    times: [],
    values: [],
  }));
  for (let round = 0; round < warmUp + rounds; round++)
    for (const { go, times, values } of laps) {
      const start = performance.now();
      const value = await go(round);
      if (round < warmUp) continue;
      times.push(performance.now() - start);
      values.push(value);
    }
  return Object.fromEntries(
    laps.map(({ name, times, values }) => [
      name,
      { ms: median(times), low: quantile(times, 0.25), high: quantile(times, 0.75), values },
    ]),
  );
}

/** Prints rows of like objects as a Markdown table. */
export function table(title, rows) {
  const names = Object.keys(rows[0]);
  const text = (value) => (typeof value === 'number' ? figure(value) : String(value ?? ''));
  const cells = [names, ...rows.map((row) => names.map((name) => text(row[name])))];
  const widths = names.map((_, i) => Math.max(3, ...cells.map((row) => row[i].length)));
  const line = (row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  console.log([`\n${title}\n`, ...[cells[0], rule, ...cells.slice(1)].map(line)].join('\n'));
}

/** Prints a race, with each time as a multiple of the time of `base`. */
export function report(title, results, base = 'pincer') {
  table(
    title,
    Object.entries(results).map(([contender, { ms, low, high }]) => ({
      contender,
      'median ms': ms,
      quartiles: `${figure(low)}–${figure(high)}`,
      [`× ${base}`]: ms / results[base].ms,
    })),
  );
}
