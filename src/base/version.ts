import { fail, show } from './errors.js';

/** Throws unless a file of this version can be read. */
export function checkVersion(file: string, found: unknown, known: number): void {
  if (typeof found !== 'number')
    fail(`${file} is damaged: its version must be a number, not ${show(found)}. Restore a copy.`);
  if (found !== known)
    fail(
      `${file} is in version ${found} of its format, and this Pincer reads version ` +
        `${known}. Open it with the Pincer that wrote it.`,
    );
}
