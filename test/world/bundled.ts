import { build } from 'esbuild';

/** The files that add anything to the bundle of a program, which is built from dist/. */
export async function bundled(imports: string) {
  const { metafile } = await build({
    stdin: { contents: imports, resolveDir: process.cwd() },
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
    tsconfigRaw: {},
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
}
