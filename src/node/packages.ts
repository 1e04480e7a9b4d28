/** Libraries that load only when a feature needs them. */
import { createRequire } from 'node:module';
import { fail } from '../base/errors.js';

const require = createRequire(import.meta.url);

/** The version of an installed package. */
export const versionOf = (name: string): string =>
  (require(`${name}/package.json`) as { version: string }).version;

/** Loads optional peers, in the order named, or says how to install them. */
export function optional<Modules extends unknown[]>(feature: string, ...names: string[]): Modules {
  try {
    return names.map((name) => require(name) as unknown) as Modules;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    const packages = names.map((name) => name.split('/', 2).join('/'));
    return fail(`${feature} needs an optional package. Run: npm install ${packages.join(' ')}`);
  }
}
