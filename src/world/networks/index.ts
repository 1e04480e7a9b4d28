export { lattice, random, scaleFree, smallWorld } from './topologies.js';
