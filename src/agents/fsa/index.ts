export { after, machine } from './machine.js';
export type { Chance, Machine, MachineOptions, MachineState } from './machine.js';
export { weighted, type Weights } from './weighted.js';
