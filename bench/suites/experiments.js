// What recordings and sweeps cost. One part alone: node bench/suites/experiments.js workers
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { agentRows, metrics } from '../experiments/recording.js';
import { overhead, series, seriesMemory, workers } from '../experiments/sweeps.js';

const parts = { workers, overhead, series, seriesMemory, metrics, rows: agentRows };

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  const folder = mkdtempSync(join(tmpdir(), 'pincer-'));
  let count = 0;
  try {
    await parts[name](() => join(folder, String(count++)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
