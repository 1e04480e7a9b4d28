// Studies against known answers. One part alone: node bench/suites/studies.js ishigami
import { duration, ishigami, normal, rates } from '../experiments/studies.js';

const parts = { ishigami, normal, rates, duration };

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts))
  await parts[name]();
