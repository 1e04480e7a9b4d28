/** The usual networks for `connect` and `graph`, and reading and writing networks as edge lists or graphology JSON. */
export type { GraphologyData } from './graphology.js';
export { load, type LoadOptions } from './load.js';
export type { NetworkOptions } from './options.js';
export { toEdgeList, toGraphology } from './save.js';
export { lattice, random, scaleFree, smallWorld, type LatticeOptions } from './topologies.js';
