import { dirname, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { declaredFiles } from '../data/file.js';
import { sha } from './code-digest.js';

/** A digest of each data file that a model declared, by its path from the model's folder. */
export type DataDigests = Readonly<Record<string, string>>;

/** Of the files that this thread has declared, or `undefined` if there are none. `model` is a path. */
export function declaredData(model: string): DataDigests | undefined {
  const nameOf = (url: string): string =>
    url.startsWith('file:')
      ? relative(dirname(model), fileURLToPath(url)).replaceAll(sep, '/')
      : url;
  const entries = [...declaredFiles].map(([url, { bytes }]) => [nameOf(url), sha(bytes)]);
  return entries.length > 0 ? (Object.fromEntries(entries.sort()) as DataDigests) : undefined;
}

/** A file that both have, with other contents. */
export const changedFile = (before: DataDigests = {}, now: DataDigests = {}): string | undefined =>
  Object.keys(before).find((name) => name in now && now[name] !== before[name]);

/** A digest of code and data together. It is the same wherever the files lie. */
export const withData = (code: string, data: DataDigests | undefined): string =>
  data ? sha([code, ...Object.values(data).sort()].join()) : code;
