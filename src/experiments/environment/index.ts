export { controlled } from './controlled.js';
export { environment, type Environment } from './environment.js';
export type { EnvironmentOptions, Observed, Stepped, Transition } from './options.js';
export { answer } from './protocol.js';
export { box, discrete, type Box, type Discrete, type ValueSpace } from './spaces.js';
