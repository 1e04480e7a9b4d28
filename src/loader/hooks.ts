/** Node's module hooks for a user's model: TypeScript, and the same Pincer as the command's own. */
import { readFile } from 'node:fs/promises';
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { transform } from 'esbuild';

/** Packages that a model and the engine must share, wherever the model's file is. */
export const SHARED = /^(pincer|rxjs)(\/|$)/;
const OWN = new URL('../../', import.meta.url).href;

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (SHARED.test(specifier)) return next(specifier, { ...context, parentURL: import.meta.url });
  try {
    return await next(specifier, context);
  } catch (error) {
    // TypeScript lets `./a.js` and `./a` stand for `./a.ts`.
    if (!specifier.startsWith('.')) throw error;
    return Promise.resolve(next(specifier.replace(/(\.js)?$/, '.ts'), context)).catch(() => {
      throw error;
    });
  }
};

export const load: LoadHook = async (url, context, next) => {
  const users = url.startsWith('file:') && !url.startsWith(OWN) && !url.includes('/node_modules/');
  if (!users || !/\.m?ts$/.test(url)) return next(url, context);
  const sourcefile = fileURLToPath(url);
  const { code } = await transform(await readFile(sourcefile), {
    sourcefile,
    loader: 'ts',
    target: 'es2022',
    sourcemap: 'inline',
  });
  return { format: 'module', source: code, shortCircuit: true };
};
