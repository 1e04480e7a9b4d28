export { checkpoint, resume } from '../../streams/run/resume.js';
export type { Checkpoint } from '../../streams/run/checkpoint-format.js';
export { loadCheckpoint, saveCheckpoint, type SavedCheckpoint } from './file.js';
export { fork, replay, type ForkOptions } from './fork.js';
