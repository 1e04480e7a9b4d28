import { expect, test } from 'vitest';
import { bundled } from './bundled.js';

const TERRAIN =
  /world\/terrain\/(?!exactly)|delaunator|constrainautor|robust-predicates|flatbush|fflate/;

test('a program that uses no terrain bundles none of it', async () => {
  const files = await bundled(`
    export { continuous, graph, grid, kind, model, run } from 'pincer';
    export { avoidObstacles, drive, pointMass, seek } from 'pincer/steering';
    export { table } from 'pincer/data';`);
  expect(files).toContain('dist/modules/src/streams/run/engine.js');
  expect(files.filter((file) => TERRAIN.test(file))).toEqual([]);
});

test('a program with a level does, but for the readers of files', async () => {
  const files = (await bundled(`export { level } from 'pincer';`)).join();
  expect(files).toMatch(/world\/terrain\//);
  expect(files).toMatch(/delaunator/);
  expect(files).not.toMatch(/fflate|zod/);
});
