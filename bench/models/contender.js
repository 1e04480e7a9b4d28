// One contender in a thread of its own, so that none sees the code or the garbage of another.
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { once } from 'node:events';
import { figure, mean } from '../harness.js';
import { SIZES, STEPS } from './rules.js';

export function contender(file, variant) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { file, variant } });
  return {
    /** `length` multiplies the model's number of steps. */
    async run(model, size, seed, length = 1) {
      worker.postMessage({ model, size, seed, length });
      return (await once(worker, 'message'))[0];
    },
    stop: () => worker.terminate(),
  };
}

/** The mean of each metric. One that is out of its range fails the suite. */
export function verify(expected, runs) {
  const report = Object.keys(runs[0].metrics).map((metric) => {
    const value = mean(runs.map(({ metrics }) => metrics[metric]));
    const [target, tolerance] = expected[metric] ?? [value, 0];
    const wrong = !(Math.abs(value - target) <= tolerance * target);
    if (wrong) process.exitCode = 1;
    return `${metric} ${figure(value)}${wrong ? ` (WRONG, expected ${target})` : ''}`;
  });
  return report.join(', ');
}

if (!isMainThread) {
  const module = await import(`./${workerData.file}.js`);
  const programs = workerData.variant ? module[workerData.variant]() : module;
  parentPort.on('message', ({ model, size, seed, length }) => {
    const start = performance.now();
    const metrics = programs[model](SIZES[model][size], length * STEPS[model], seed);
    parentPort.postMessage({ ms: performance.now() - start, metrics });
  });
}
