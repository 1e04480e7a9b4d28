import { vec } from 'pincer';

// Handing it out keeps all of it in the bundle.
globalThis.vec = vec;
console.log(vec.add({ x: 1, y: 2 }, { x: 3, y: 4 }).x);
