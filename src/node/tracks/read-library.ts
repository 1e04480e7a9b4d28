import { at } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import type { LearnedLibrary } from '../../strategy/inference/learned/learned-library.js';
import { library, type Library } from '../../strategy/inference/library/library.js';
import { loadAnyLibrary } from '../../strategy/inference/saved/saved-matcher.js';
import { importFile, locateScript, SCRIPT } from '../load-model.js';
import { readText } from '../read-text.js';

/** The library in a JSON file, or the default export of a `.ts` or `.js` file. */
export async function readLibrary(path: string): Promise<Library | LearnedLibrary> {
  if (SCRIPT.test(path)) {
    const module = await importFile(locateScript(path));
    return at(`${path}, default export`, () => library(module.default as Library));
  }
  const text = readText(path);
  return inFile(path, () => loadAnyLibrary(text));
}
