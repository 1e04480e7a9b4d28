export { after } from './after.js';
export type { MachineOptions, MachineState } from './definition.js';
export { machine, type Machine } from './machine.js';
export { weighted, weightOf, type Weights } from './weighted.js';
