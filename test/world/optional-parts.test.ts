import { expect, test } from 'vitest';
import { bundled } from './bundled.js';

const OPTIONAL =
  /world\/(links|layer|discrete|solid|terrain|networks)\/|space\/(graph|square-grid|custom)|journal|recast|lasting-draft|base\/table/;

/** The optional files that add anything to the bundle of a program that has these imports. */
async function optionalIn(names: string) {
  const files = await bundled(`export { ${names} } from 'pincer';`);
  return files.filter((file) => OPTIONAL.test(file));
}

test('a model bundles no part of the world that it does not declare', async () => {
  expect(await optionalIn('continuous, host, kind, model, vec2')).toEqual([]);
});

test.each([
  ['links', 'links/link-store'],
  ['layer', 'layer/raster'],
  ['grid', 'discrete/cell-counts'],
])('%s brings its own code', async (name, file) => {
  expect(await optionalIn(name)).toContain(`dist/modules/src/world/${file}.js`);
});
