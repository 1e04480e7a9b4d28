/**
 * Node's module hooks for a user's model: TypeScript, and the same Pincer as the command's own. They
 * serve both `registerHooks`, where `next` answers at once, and `register`, where it gives a promise.
 */
import { createRequire, type LoadFnOutput, type LoadHook, type ResolveHook } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  transform,
  transformSync,
  type Loader,
  type TransformOptions,
  type TransformResult,
} from 'esbuild';
import { fail, suggest } from '../base/errors.js';
import { readText } from './read-text.js';
import { resolveImport, SHARED, tsconfigOf } from './resolve-import.js';

type Soon<T> = T | Promise<T>;

const then = <T, R>(value: Soon<T>, next: (value: T) => Soon<R>): Soon<R> =>
  value instanceof Promise ? value.then(next) : next(value);

const OWN = new URL('../../', import.meta.url).href;

const require = createRequire(import.meta.url);
const { exports } = require('pincer/package.json') as { exports: object };
const ENTRIES = Object.keys(exports).map((entry) => entry.replace('.', 'pincer'));

const isUsers = (url = ''): boolean =>
  url.startsWith('file:') && !url.startsWith(OWN) && !url.includes('/node_modules/');

/** `require` has rules of its own, and only `registerHooks` hears of it. */
const isRequire = ({ conditions = [] }: { conditions?: Iterable<string> }): boolean =>
  [...conditions].includes('require');

/** esbuild's synchronous form needs a thread of its own, which takes 30 ms to start. */
let translate: (text: string, options: TransformOptions) => Soon<TransformResult> = transformSync;

/** Only `register` calls this, so the hooks may answer later. It starts esbuild ahead of need. */
export function initialize(): void {
  translate = transform;
  void transform('');
}

export const resolve: ResolveHook = (specifier, context, next) => {
  if (isRequire(context)) return next(specifier, context);
  if (SHARED.test(specifier)) {
    const entry = specifier.replace(/^pincer\/examples\/.+/, 'pincer/examples/*');
    if (specifier.startsWith('pincer') && !ENTRIES.includes(entry))
      fail(`There is no "${specifier}" to import. ${suggest(specifier, ENTRIES)}`);
    return next(specifier, { ...context, parentURL: import.meta.url });
  }
  const { parentURL = '' } = context;
  const file = isUsers(parentURL) && resolveImport(specifier, fileURLToPath(parentURL));
  return next(file ? pathToFileURL(file).href : specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  if (!isUsers(url) || isRequire(context)) return next(url, context);
  const file = fileURLToPath(url);
  if (file.endsWith('.json') && !context.importAttributes?.type)
    return compile(file, 'json', { format: 'esm' });
  if (file.endsWith('.cts')) return compile(file, 'ts', { format: 'cjs', platform: 'node' });
  if (/\.m?ts$/.test(file)) return compile(file, 'ts');
  if (/\.[jt]sx$/.test(file)) return compile(file, file.endsWith('tsx') ? 'tsx' : 'jsx');
  if (!/\.m?js$/.test(file)) return next(url, context);
  // JavaScript goes this way too, since Node does not say where its syntax errors are.
  return then(next(url, context), (loaded) =>
    loaded.format === 'module' ? compile(file, 'js') : loaded,
  );
};

function compile(file: string, loader: Loader, options: TransformOptions = {}): Soon<LoadFnOutput> {
  const { compilerOptions } = (loader.startsWith('ts') && tsconfigOf(file)?.config) || {};
  const compiled = translate(readText(file), {
    sourcefile: file,
    loader,
    target: `node${process.versions.node}`,
    sourcemap: 'inline',
    tsconfigRaw: JSON.stringify({ compilerOptions }),
    define: { __filename: JSON.stringify(file), __dirname: JSON.stringify(dirname(file)) },
    ...options,
  });
  const format = options.format === 'cjs' ? 'commonjs' : 'module';
  return then(compiled, ({ code }) => ({ format, source: code, shortCircuit: true }));
}
