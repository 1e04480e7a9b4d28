/** A matcher's state as versioned JSON text. */
import { fail, show } from '../../../base/errors.js';
import { jsonHeader, readVersionedJson, type JsonFormat } from '../../../base/files/versions.js';
import { digest } from '../../../base/hash.js';
import { isRecord } from '../../../base/plain.js';
import { stampOf, type LearnedLibrary } from '../learned/learned-library.js';
import type { Library } from '../library/library.js';
import type { Matcher } from '../matcher.js';
import type { Sighting } from '../sighting.js';

const FORMAT: JsonFormat = {
  name: 'file of beliefs',
  tag: 'pincer-beliefs',
  version: 1,
  defaultVersion: 1,
  origin: 'saveBeliefs() writes one.',
};

/** A matcher's state as text, from which it goes on exactly. */
export function saveBeliefs<S extends Sighting, State>(
  matcher: Matcher<S, State, unknown>,
  state: State,
): string {
  if (state === undefined || (isRecord(state) && 'belief' in state && 'confidence' in state))
    fail("saveBeliefs() takes the state that a matcher's step() returns, not its belief.");
  const copy: unknown = JSON.parse(JSON.stringify(state));
  const header = { ...jsonHeader(FORMAT), matcher: matcher.name };
  return JSON.stringify({
    ...header,
    library: fingerprint(matcher.library),
    digest: digest(copy),
    state,
  });
}

/** Reads a state that was saved by a like matcher, with the same policies and strategies. */
export function loadBeliefs<S extends Sighting, State>(
  matcher: Matcher<S, State, unknown>,
  text: string,
): State {
  const saved = readVersionedJson(FORMAT, text);
  if (saved.matcher !== matcher.name)
    fail(`These beliefs are for the matcher ${show(saved.matcher)}, not "${matcher.name}".`);
  if (saved.library !== fingerprint(matcher.library))
    fail('These beliefs are about other policies or strategies. Load them with their own library.');
  if (saved.digest !== digest(saved.state))
    fail('These beliefs have changed since they were saved. Use the original, or start afresh.');
  return saved.state as State;
}

/** A digest of what a state's numbers refer to. The order of a table's keys counts, since it numbers the states. */
function fingerprint(known: unknown): string {
  const { policies, strategies, places, trees } = Object(known) as Library & { trees?: unknown };
  if (trees) return stampOf(known as LearnedLibrary);
  if (!policies || !strategies) return digest(known ?? null);
  return digest(JSON.stringify([Object.entries(policies), strategies, places]));
}
