/** Strategies with the chance of playing each: what a search finds, and a team can be given. */
import { checkKeys, fail, show, suggest } from '../base/errors.js';
import { isRecord } from '../base/plain.js';
import {
  readShares,
  readStrategies,
  type Shares,
  type Strategies,
  type Strategy,
  type WrittenStrategy,
} from './strategies.js';

/** A mixed strategy. Spread it into the options of `team()`. */
export interface Playbook {
  readonly strategies: Readonly<Record<string, Strategy>>;
  /** The chance of each strategy. A team draws one as a run begins. */
  readonly start: Shares;
}

/** What a team can be told to play: a strategy of its own by name, another one, or a playbook. */
export type StrategyOrder =
  string | WrittenStrategy | { readonly strategies: Strategies; readonly start?: Shares };

/** A checked playbook. Without `start`, its strategies are equally likely. */
export function readPlaybook(given: Exclude<StrategyOrder, string>, what: string): Playbook {
  if (!isRecord(given) || !('strategies' in given))
    return readPlaybook({ strategies: { given: given } }, what);
  checkKeys(given, ['strategies', 'start'], what);
  const strategies = readStrategies(given.strategies, what);
  const names = Object.keys(strategies);
  const { start = Object.fromEntries(names.map((name) => [name, 1])) } = given;
  checkStart(start, names, what);
  return { strategies, start };
}

/** Throws unless `start` gives chances to strategies among `names`. */
export function checkStart(start: Shares, names: readonly string[], what: string): void {
  for (const name of readShares(start, `start of ${what}`))
    if (!names.includes(name))
      fail(`The start of ${what} has ${show(name)}, which is no strategy. ${suggest(name, names)}`);
}
