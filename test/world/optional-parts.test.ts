import { build } from 'esbuild';
import { expect, test } from 'vitest';

const OPTIONAL =
  /world\/(links|layer|discrete|solid|terrain|networks)\/|space\/(graph|square-grid|custom)|journal|recast|lasting-draft|base\/table/;

/** The optional files that add anything to the bundle of a program that has these imports. */
async function optionalIn(names: string) {
  const { metafile } = await build({
    stdin: { contents: `export { ${names} } from 'pincer';`, resolveDir: process.cwd() },
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
    tsconfigRaw: {},
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return Object.keys(inputs).filter(
    (file) => inputs[file].bytesInOutput > 0 && OPTIONAL.test(file),
  );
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
