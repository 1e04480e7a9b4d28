// Node takes about a quarter of a millisecond for each module, and five times that under the hooks
// that compile a user's model. So for Node each large part of the source is one module, and those of
// its files that others import re-export from that.
import { posix, relative, sep } from 'node:path';
import { build } from 'esbuild';

/** The folders of each part. `base` stays apart, so that the hooks and `pincer --help` load no engine. */
const PARTS = {
  engine: ['world', 'streams'],
  steering: ['agents/steering'],
  interactions: ['agents/interactions'],
  rules: ['agents/rules'],
  strategy: ['strategy'],
};

/** The name of the part that has a source file, if any has. */
export const partOf = (file) =>
  Object.keys(PARTS).find((part) =>
    PARTS[part].some((folder) => file.startsWith(`src/${folder}/`)),
  );

/**
 * Each part's module and the files that lead to it, as { path, text }. `modules` describes every
 * source file, as { source, text, imports, exports }.
 */
export async function joinParts(modules, entries) {
  const wanted = new Set([
    ...entries,
    ...modules.flatMap(({ source, imports }) =>
      imports.filter((file) => partOf(file) !== partOf(source)),
    ),
  ]);
  const facadesOf = (part) =>
    modules.filter(({ source }) => partOf(source) === part && wanted.has(source));
  return (await Promise.all(Object.keys(PARTS).map((part) => join(part, facadesOf(part))))).flat();
}

async function join(part, facades) {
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
    outfile: `dist/src/${part}.js`,
    bundle: true,
    packages: 'external',
    external: ['#*'],
    plugins: [keepingOutOthersThan(part)],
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
        posix.relative(posix.dirname(source), `src/${part}.js`),
      ),
    })),
  ];
}

/** Leaves each import of a file outside `part` an import, as from `dist/src`. */
const keepingOutOthersThan = (part) => ({
  name: 'parts',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const file = posix.join(relative('.', resolveDir).replaceAll(sep, '/'), path);
      if (partOf(file) !== part)
        return { path: `./${posix.relative('src', file)}`, external: true };
    }),
});

const reexport = (names, from) => `export { ${names.join(', ')} } from '${from}';\n`;
