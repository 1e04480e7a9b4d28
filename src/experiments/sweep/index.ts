export type { Outcome, SweepResult } from './job/job.js';
export { readManifest, type Manifest } from './folder/manifest.js';
export type { Ask, SweepOptions } from './options.js';
export type { Plan } from './plan/plan.js';
export { startWorker, type QueueWorker, type WorkerOptions } from './queue/worker.js';
export type { Progress } from './scheduling/scheduler.js';
export { sweep } from './sweep.js';
