export { given, type Given, type Trial, type TrialOptions } from './given.js';
export { watch } from './watch.js';
