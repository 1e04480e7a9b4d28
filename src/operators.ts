/**
 * `pincer/operators`: RxJS's operators, rewritten to keep their state in the snapshot, and a few of
 * Pincer's own. src/streams/README.md says how to add one.
 */
export { auditTime } from './streams/operators/rx/audit-time.js';
export { bufferTime } from './streams/operators/rx/buffer-time.js';
export { debounceTime } from './streams/operators/rx/debounce-time.js';
export { delay } from './streams/operators/rx/delay.js';
export { distinctUntilChanged } from './streams/operators/rx/distinct-until-changed.js';
export { filter } from './streams/operators/rx/filter.js';
export { map } from './streams/operators/rx/map.js';
export { pairwise } from './streams/operators/rx/pairwise.js';
export { remember } from './streams/operators/rx/remember.js';
export { scan } from './streams/operators/rx/scan.js';
export { sequence, wait, type SequenceOptions } from './streams/operators/rx/sequence.js';
export { skip } from './streams/operators/rx/skip.js';
export { take } from './streams/operators/rx/take.js';
export { tap } from './streams/operators/rx/tap.js';
export { throttleTime } from './streams/operators/rx/throttle-time.js';
