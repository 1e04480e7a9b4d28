/** A library of tables as versioned JSON text. */
import { fail } from '../../../base/errors.js';
import { jsonHeader, readVersionedJson } from '../../../base/files/versions.js';
import { callable, checkOptions } from '../../../base/options.js';
import { library, LIBRARY_FORMAT, type Library } from '../library/library.js';
import type { Sighting } from '../sighting.js';

/** A library as text. Its `stateOf`, being code, is only noted, and must be given to `loadLibrary`. */
export function saveLibrary<S extends Sighting>(saved: Library<S>): string {
  for (const [name, policy] of Object.entries(library(saved).policies))
    if (typeof policy === 'function')
      fail(`Policy "${name}" is a function, which JSON cannot hold. Learn a table from its runs.`);
  const headCount = saved.headCount ?? (isUneven(saved) ? false : undefined);
  const stateOf = saved.stateOf && true;
  return JSON.stringify({ ...jsonHeader(LIBRARY_FORMAT), ...saved, headCount, stateOf }, null, 2);
}

/** Reads and checks a library. */
export function loadLibrary<S extends Sighting = Sighting>(
  text: string,
  options: Pick<Library<S>, 'stateOf'> = {},
): Library<S> {
  const { stateOf } = checkOptions(options, 'loadLibrary()', { stateOf: callable });
  if (isLearned(text))
    fail('This library was learned, and has no tables. Read it with loadMatcher(text).');
  const { stateOf: needed, ...definition } = readVersionedJson(LIBRARY_FORMAT, text);
  if (needed && !stateOf)
    fail('This library maps sightings with a function. Give it to loadLibrary(text, { stateOf }).');
  const known = library({ ...definition, ...(stateOf && { stateOf }) } as Library<S>);
  return isUneven(known) ? { headCount: true, ...known } : known;
}

/** Whether its strategies are all lists, of several lengths. In version 1 those count heads, unless the file says not. */
function isUneven({ strategies }: Library<never>): boolean {
  const lists = Object.values(strategies);
  return lists.every(Array.isArray) && new Set(lists.map(({ length }) => length)).size > 1;
}

/** Whether the text is of a learned library. No library of tables holds a list of objects. */
export const isLearned = (text: string): boolean => /"discriminants"\s*:\s*\[\s*\{/.test(text);
