/** Parameters as a page and an address hold them: as text. */
import { messageOf } from '../../../base/errors.js';
import { mapValues } from '../../../base/map-values.js';
import type { Model } from '../../../streams/run/model.js';
import type { FieldSpec } from '../../../world/fields.js';

export type Params = Readonly<Record<string, unknown>>;

/** Text is read as that of `--set` is, and any other value stays. */
export const parsed = (model: Model, given: Params = {}): Params =>
  mapValues(given, (value, name) => (typeof value === 'string' ? model.parse(name, value) : value));

/** The text that `model.parse` reads as `value`. */
export function textOf(model: Model, name: string, value: unknown): string {
  // A parameter with no declaration is a team's, which takes a strategy's name as it is.
  const {
    choices,
    type,
    default: initial = value,
  } = (model.params[name] as FieldSpec | undefined) ?? {};
  const isPlain = choices ?? (type === 'number' || typeof initial === 'string');
  return isPlain ? String(value) : (JSON.stringify(value) ?? '');
}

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
