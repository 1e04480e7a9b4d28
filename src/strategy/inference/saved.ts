/** Libraries, beliefs and payoffs as versioned JSON text. */
import { fail, show } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import { isRecord } from '../../base/plain.js';
import { callable, checkArity, checkOptions, nameList } from '../../base/options.js';
import { parse, VERSION } from '../saved-text.js';
import type { AnyMatcher, Matcher } from './belief.js';
import { bayesFilter } from './filter.js';
import { learnedMatcher } from './learned/matcher.js';
import type { LearnedLibrary } from './learned/train.js';
import { library, UNKNOWN, type Library } from './library.js';
import type { Sighting } from './sighting.js';

/** A library as text. Its `stateOf`, being code, is only noted, and must be given to `loadLibrary`. */
export function saveLibrary<S extends Sighting>(saved: Library<S>): string {
  for (const [name, policy] of Object.entries(library(saved).policies))
    if (typeof policy === 'function')
      fail(`Policy "${name}" is a function, which JSON cannot hold. Learn a table from its runs.`);
  const headCount = saved.headCount ?? (isUneven(saved) ? false : undefined);
  const stateOf = saved.stateOf && true;
  return JSON.stringify({ version: VERSION, ...saved, headCount, stateOf }, null, 2);
}

/** Reads and checks a library. */
export function loadLibrary<S extends Sighting = Sighting>(
  text: string,
  options: Pick<Library<S>, 'stateOf'> = {},
): Library<S> {
  const { stateOf } = checkOptions(options, 'loadLibrary()', { stateOf: callable });
  const { stateOf: needed, ...definition } = parse(text);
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

/** What `learnMatcher` learned, as text. Its strategies can be renamed there. */
export function saveMatcher(matcher: AnyMatcher): string {
  const { name, library: known } = (matcher as AnyMatcher | undefined) ?? {};
  if (name === 'filter') return saveLibrary(known as Library);
  if (name !== 'learned')
    fail('saveMatcher() takes what learnMatcher() returns. For tables, use saveLibrary().');
  const { version, strategies, ...numbers } = known as LearnedLibrary;
  const parts = Object.entries({ version, strategies, digest: checksum(numbers), ...numbers });
  return `{\n${parts.map(([key, part]) => `  "${key}": ${JSON.stringify(part)}`).join(',\n')}\n}`;
}

/** The matcher for any library that was saved, whether by `saveMatcher` or by `saveLibrary`. */
export function loadMatcher(text: string): AnyMatcher {
  checkArity(arguments, 1, 'loadMatcher()', 'For a stateOf, use loadLibrary().');
  const known = loadAnyLibrary(text);
  return known.version === 2 ? learnedMatcher(known) : bayesFilter(known);
}

export function loadAnyLibrary(text: string): Library | LearnedLibrary {
  const { version, strategies, digest: expected, ...numbers } = parse(text, undefined, 2);
  if (version !== 2 || !('trees' in numbers)) return loadLibrary(text);
  if (checksum(numbers) !== expected)
    fail('Its numbers have changed since it was learned. Use the original, or learn it again.');
  const known = { version, strategies, ...numbers } as unknown as LearnedLibrary;
  nameList(strategies, 'strategies');
  const { length } = known.priors;
  if (known.strategies.length !== length || new Set([...known.strategies, UNKNOWN]).size <= length)
    fail(`strategies must be ${length} different names, none of them "${UNKNOWN}".`);
  return known;
}

const checksum = (numbers: object): string => digest(JSON.stringify(numbers));

/** A matcher's state as text, from which it goes on exactly. */
export function saveBeliefs<S extends Sighting, State>(
  matcher: Matcher<S, State, object>,
  state: State,
): string {
  if (!isRecord(state) || !('trails' in state))
    fail("saveBeliefs() takes the state that a matcher's step() returns, not its belief.");
  const copy: unknown = JSON.parse(JSON.stringify(state));
  const header = { format: 'pincer-beliefs', version: VERSION, matcher: matcher.name };
  return JSON.stringify({
    ...header,
    library: fingerprint(matcher.library),
    digest: digest(copy),
    state,
  });
}

/** Reads a state that was saved by a like matcher, with the same policies and strategies. */
export function loadBeliefs<S extends Sighting, State>(
  matcher: Matcher<S, State, object>,
  text: string,
): State {
  const saved = parse(text, 'pincer-beliefs');
  if (saved.matcher !== matcher.name)
    fail(`These beliefs are for the matcher ${show(saved.matcher)}, not "${matcher.name}".`);
  if (saved.library !== fingerprint(matcher.library))
    fail('These beliefs are about other policies or strategies. Load them with their own library.');
  if (saved.digest !== digest(saved.state))
    fail('These beliefs have changed since they were saved. Use the original, or start afresh.');
  return saved.state as State;
}

/** For each of our strategies and each of theirs, a payoff or some statistics of it. */
export type PayoffRecord<Cell = number> = Readonly<Record<string, Readonly<Record<string, Cell>>>>;

/** A table of payoffs as text. */
export function savePayoffs(payoffs: PayoffRecord<number | object>): string {
  checkPayoffs(payoffs);
  return JSON.stringify({ format: 'pincer-payoffs', version: VERSION, payoffs }, null, 2);
}

/** Reads and checks a table of payoffs. */
export function loadPayoffs<Cell = number>(text: string): PayoffRecord<Cell> {
  const { payoffs } = parse(text, 'pincer-payoffs');
  checkPayoffs(payoffs);
  return payoffs as PayoffRecord<Cell>;
}

function checkPayoffs(value: unknown, place = 'payoffs', depth = 0): void {
  if (depth >= 2 && Number.isFinite(value)) return;
  if (depth === 3 || !isRecord(value))
    fail(
      `${place} must be ${depth < 2 ? 'an object, by strategy' : 'a number'}, not ${show(value)}.`,
    );
  for (const [key, part] of Object.entries(value)) checkPayoffs(part, `${place}.${key}`, depth + 1);
}

function fingerprint(known: object): string {
  const { policies, strategies, places, encoding, pool } = known as Library & {
    encoding?: object;
    pool?: object;
  };
  return checksum(encoding ? [encoding, pool] : [Object.entries(policies), strategies, places]);
}
