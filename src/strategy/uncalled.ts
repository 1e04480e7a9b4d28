import { isObservable } from 'rxjs';
import { fail } from '../base/errors.js';

/** Throws if the function `maker` was itself put in a chain, which then passes it a stream. */
export function refuseUncalled(firstArgument: unknown, maker: string, example: string): void {
  if (isObservable(firstArgument))
    fail(`A chain was given ${maker} itself. Call it, as in ${example}.`);
}
