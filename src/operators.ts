export { bufferTime } from './streams/operators/rx/buffer-time.js';
export { remember } from './streams/operators/rx/remember.js';
export { sequence, wait, type SequenceOptions } from './streams/operators/rx/sequence.js';
export { auditTime, debounceTime, delay, throttleTime } from './streams/operators/rx/time.js';
export {
  distinctUntilChanged,
  filter,
  map,
  pairwise,
  scan,
  skip,
  take,
  tap,
} from './streams/operators/rx/values.js';
