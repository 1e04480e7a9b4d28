/** A learned matcher as versioned JSON text. */
import { fail } from '../../../base/errors.js';
import { readVersionedJson, type JsonFormat } from '../../../base/files/versions.js';
import { checkArity, nameList } from '../../../base/options.js';
import { isRecord } from '../../../base/plain.js';
import { UNKNOWN } from '../belief.js';
import { digestOfLearned, type LearnedLibrary } from '../learned/learned-library.js';
import { learnedMatcher } from '../learned/learned-matcher.js';
import type { Library } from '../library/library.js';
import type { AnyMatcher } from '../matcher.js';
import { bayesFilter } from '../matchers/bayes-filter.js';
import { isLearned, loadLibrary, saveLibrary } from './saved-library.js';

const FORMAT: JsonFormat = {
  name: 'learned library',
  version: 2,
  origin: 'saveMatcher() and pincer infer --learn write one.',
};

/** What `learnMatcher` learned, as text. Its strategies can be renamed there. */
export function saveMatcher(matcher: AnyMatcher): string {
  const { name, library: known } = (matcher as AnyMatcher | undefined) ?? {};
  if (name === 'filter') return saveLibrary(known as Library);
  if (name !== 'learned')
    fail('saveMatcher() takes what learnMatcher() returns. For tables, use saveLibrary().');
  const { version, strategies, columns, ...numbers } = known as LearnedLibrary;
  const parts = Object.entries({
    version,
    strategies,
    ...(columns && { columns }),
    digest: digestOfLearned(numbers),
    ...numbers,
  });
  return `{\n${parts.map(([key, part]) => `  "${key}": ${JSON.stringify(part)}`).join(',\n')}\n}`;
}

/** The matcher for any library that was saved, whether by `saveMatcher` or by `saveLibrary`. */
export function loadMatcher(text: string): AnyMatcher {
  checkArity(arguments, 1, 'loadMatcher()', 'For a stateOf, use loadLibrary().');
  const known = loadAnyLibrary(text);
  return known.version === 2 ? learnedMatcher(known) : bayesFilter(known);
}

/** The library in a text, whether it has tables or was learned. */
export function loadAnyLibrary(text: string): Library | LearnedLibrary {
  if (!isLearned(text)) return loadLibrary(text);
  const { version, strategies, digest: expected, ...numbers } = readVersionedJson(FORMAT, text);
  if (digestOfLearned(numbers) !== expected)
    fail('Its numbers have changed since it was learned. Use the original, or learn it again.');
  const known = { version, strategies, ...numbers } as unknown as LearnedLibrary;
  nameList(strategies, 'strategies');
  const { columns = {} } = numbers;
  if (!isRecord(columns) || Object.values(columns).some((name) => typeof name !== 'string'))
    fail('columns must give a name for each meaning, such as { "tick": "Zeit" }.');
  const { length } = known.priors;
  if (known.strategies.length !== length || new Set([...known.strategies, UNKNOWN]).size <= length)
    fail(`strategies must be ${length} different names, none of them "${UNKNOWN}".`);
  return known;
}
