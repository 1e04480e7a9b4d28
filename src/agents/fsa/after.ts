import { fail, inRange } from '../../base/errors.js';
import { checkArity } from '../../base/options.js';

const WAIT = Symbol('wait');

/**
 * A guard that holds once the agent has been in its state, or in its mode, for `seconds`.
 *
 * @example rest: { to: { patrol: after(2) } }
 */
export function after<Self, In>(
  seconds: number,
): (self: Self, input: In, spent: unknown) => boolean {
  checkArity(arguments, 1, 'after()');
  inRange(seconds, 'The seconds for after()', 0);
  // Ticks × step can round to just below the exact time, which would cost a whole tick.
  const least = seconds * (1 - 1e-9);
  const guard = (_self: Self, _input: In, spent: unknown): boolean =>
    typeof spent === 'number'
      ? spent >= least
      : fail(
          'after() needs the time in the state. Use it as a guard, or pass that on as its third argument.',
        );
  Object.defineProperty(guard, 'name', { value: `after(${seconds})` });
  return Object.assign(guard, { [WAIT]: least });
}

/** The seconds that a guard waits, if `after` made it. `dynamics` needs them, since it calls its guards with other arguments. */
export const waitOf = (guard: unknown): number | undefined =>
  (guard as { [WAIT]?: number } | undefined)?.[WAIT];
