export type { Outcome } from './execute.js';
export { readManifest, type Manifest } from './manifest.js';
export type { Ask, SweepOptions } from './options.js';
export type { Plan } from './plan.js';
export { startWorker, type QueueWorker, type WorkerOptions } from './queue/worker.js';
export type { Progress, SweepResult } from './schedule.js';
export { sweep } from './sweep.js';
