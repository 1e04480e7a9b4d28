// Node takes about a quarter of a millisecond for each module, and the engine has some 300. So for
// Node it is one module, and each of its files that others import re-exports from that.
import { posix } from 'node:path';
import { build } from 'esbuild';

/** Whether a source file is part of the engine. */
export const isEngine = (file) => /^src\/(base|world|streams)\//.test(file);

/**
 * The joined engine and the files that lead to it, each as { path, text }. `modules` describes
 * every source file, as { source, text, imports, exports }.
 */
export async function joinEngine(modules) {
  const wanted = new Set(
    modules.flatMap(({ source, imports }) => (isEngine(source) ? [] : imports)),
  );
  const facades = modules.filter(({ source }) => isEngine(source) && wanted.has(source));
  const vague = facades.find(({ text }) => /^export \* from/m.test(text));
  if (vague) throw new Error(`${vague.source} has "export * from". List the names instead.`);
  // Two files may export one name, so the joined module adds the file's number to each.
  const contents = facades
    .map(({ source, exports }, i) =>
      reexport(
        exports.map((name) => `${name} as ${name}$${i}`),
        `./${source}`,
      ),
    )
    .join('');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    outfile: 'dist/src/engine.js',
    bundle: true,
    packages: 'external',
    external: ['#*'],
    format: 'esm',
    target: 'es2022',
    write: false,
  });
  return [
    ...outputFiles,
    ...facades.map(({ source, exports }, i) => ({
      path: `dist/${source.replace(/\.ts$/, '.js')}`,
      text: reexport(
        exports.map((name) => `${name}$${i} as ${name}`),
        posix.relative(posix.dirname(source), 'src/engine.js'),
      ),
    })),
  ];
}

const reexport = (names, from) => `export { ${names.join(', ')} } from '${from}';\n`;
