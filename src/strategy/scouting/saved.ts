/** What scouting has learned, as versioned JSON text. */
import { fail } from '../../base/errors.js';
import type { JsonFormat } from '../../base/files/versions.js';
import { callable, checkOptions } from '../../base/options.js';
import { sealed, unsealed } from '../sealed-text.js';
import { Scouting, type ScoutingOptions, type ScoutingRecord } from './scouting.js';

const FORMAT: JsonFormat = {
  name: 'scouting',
  tag: 'pincer-scouting',
  version: 1,
  origin: 'saveScouting() writes one.',
};

/** As text, from which it goes on exactly. Its `stateOf`, being code, must be given to `loadScouting`. */
export function saveScouting(saved: Scouting): string {
  if (!(saved instanceof Scouting))
    fail('saveScouting() takes what scouting() or its after() returns.');
  const { stateOf, ...options } = saved.options;
  return sealed(FORMAT, { options, stateOf: stateOf !== undefined, ...saved.record });
}

/** Reads and checks what `saveScouting` wrote. */
export function loadScouting(text: string, given: Pick<ScoutingOptions, 'stateOf'> = {}): Scouting {
  const { stateOf } = checkOptions(given, 'loadScouting()', { stateOf: callable });
  const { options, stateOf: needed, ...record } = unsealed(FORMAT, text);
  if (needed && !stateOf)
    fail('It maps sightings with a function. Give that to loadScouting(text, { stateOf }).');
  if (stateOf && !needed)
    fail('It was learned without a stateOf. Leave that out, or start afresh.');
  return new Scouting(record as unknown as ScoutingRecord, {
    ...(options as ScoutingOptions),
    ...(stateOf && { stateOf }),
  });
}
