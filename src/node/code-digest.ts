import { createHash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';
import { SCRIPT } from './load-model.js';
import { readText } from './read-text.js';
import { ENDINGS, resolveImport } from './resolve-import.js';

/** What identifies a version of a model. */
export interface Code {
  /** The same wherever the files lie, and whatever their comments and layout. */
  readonly digest: string;
  /** The model's file and those that it imports, by absolute path, each with a digest of its bytes. */
  readonly files: Readonly<Record<string, string>>;
}

/**
 * Digests a model's file with all that it imports, but for packages. Short names are picked by how
 * often each letter occurs in the source, so only with `keepNames` do its types play no part.
 */
export async function codeOf(model: URL, { keepNames = false } = {}): Promise<Code> {
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    entryPoints: [fileURLToPath(model)],
    absWorkingDir: process.cwd(),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    minifyWhitespace: true,
    minifySyntax: true,
    minifyIdentifiers: !keepNames,
    legalComments: 'none',
    tsconfigRaw: {},
    resolveExtensions: ENDINGS,
    metafile: true,
    plugins: [asLoaded],
    write: false,
    logLevel: 'silent',
  });
  const files = Object.keys(metafile.inputs).map((file) => resolve(file));
  return {
    digest: sha(outputFiles[0].contents),
    files: Object.fromEntries(files.map((file) => [file, sha(readFileSync(file))])),
  };
}

/** Finds and reads code as the loader does. esbuild knows only UTF-8, and takes an alias for a package. */
const asLoaded: Plugin = {
  name: 'text',
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, ({ path, importer, kind }) => {
      const file = kind === 'entry-point' ? undefined : resolveImport(path, importer);
      return file ? { path: realpathSync(file) } : undefined;
    });
    build.onLoad({ filter: SCRIPT }, ({ path }) => ({
      contents: readText(path),
      loader: 'default',
    }));
  },
};

/** One of the model's files that has been edited since `code` was worked out, if any has. */
export const editedFile = ({ files }: Code): string | undefined =>
  Object.keys(files).find((file) => sha(readFileSync(file)) !== files[file]);

/** The first 128 bits of SHA-256, in hexadecimal. */
export const sha = (contents: Uint8Array | string): string =>
  createHash('sha256').update(contents).digest('hex').slice(0, 32);
