// Bundles a program for a browser as each bundler does by default, minified, and weighs it.
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';

/** By name. Each gives a program's `code`, and the minified bytes of each file in it if it knows them. */
export const BUNDLERS = {
  async esbuild(file) {
    const { outputFiles, metafile } = await esbuild.build({
      entryPoints: [file],
      bundle: true,
      minify: true,
      format: 'esm',
      // The checkout's own settings would lead to the source, in place of the built package.
      tsconfigRaw: {},
      metafile: true,
      write: false,
    });
    return { code: outputFiles[0].text, inputs: Object.values(metafile.outputs)[0].inputs };
  },

  async Vite(file) {
    const { output } = await vite.build({
      root: dirname(file),
      configFile: false,
      logLevel: 'error',
      // A test runner sets this otherwise, which would keep the libraries' long messages.
      define: { 'process.env.NODE_ENV': '"production"' },
      build: { write: false, rolldownOptions: { input: file, tsconfig: false } },
    });
    return { code: output.map(({ code }) => code).join('') };
  },
};

export const minifiedKilobytes = (code) => Buffer.byteLength(code) / 1000;
export const gzippedKilobytes = (code) => gzipSync(code, { level: 9 }).length / 1000;
