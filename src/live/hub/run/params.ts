/** Parameters as a page and an address hold them: as text. */
import { messageOf } from '../../../base/errors.js';
import { mapValues } from '../../../base/map-values.js';
import type { Model } from '../../../streams/run/model.js';
import { paramText } from '../../protocol/param-text.js';

export type Params = Readonly<Record<string, unknown>>;

/** Reads each parameter that is text as `--set` would, and leaves the others as they are. */
export const parsed = (model: Model, given: Params = {}): Params =>
  mapValues(given, (value, name) => (typeof value === 'string' ? model.parse(name, value) : value));

/** The text that `model.parse` reads as `value`. */
export const textOf = (model: Model, name: string, value: unknown): string =>
  paramText(value, model.params[name]);

/** Those of `given` that the model takes. `refuse` hears why it does not take the others. */
export function accepted(model: Model, given: Params, refuse: (reason: string) => void): Params {
  const entries = Object.entries(given).flatMap(([name, text]) => {
    try {
      return [[name, model.resolve(parsed(model, { [name]: text }))[name]] as const];
    } catch (error) {
      refuse(`${messageOf(error)} It was left out.`);
      return [];
    }
  });
  return Object.fromEntries(entries);
}
