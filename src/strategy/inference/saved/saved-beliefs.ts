/** A matcher's state as versioned JSON text. */
import { fail, show } from '../../../base/errors.js';
import { digest } from '../../../base/hash.js';
import { isRecord } from '../../../base/plain.js';
import { parse, VERSION } from '../../saved-text.js';
import type { Library } from '../library/library.js';
import type { Matcher } from '../matcher.js';
import type { Sighting } from '../sighting.js';
import { checksum } from './saved-matcher.js';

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

function fingerprint(known: object): string {
  const { policies, strategies, places, encoding, pool } = known as Library & {
    encoding?: object;
    pool?: object;
  };
  return checksum(encoding ? [encoding, pool] : [Object.entries(policies), strategies, places]);
}
