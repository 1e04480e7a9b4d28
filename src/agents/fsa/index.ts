export type { Chance, MachineOptions, MachineState } from './definition.js';
export { after, machine, type Machine } from './machine.js';
export { weighted, type Weights } from './weighted.js';
