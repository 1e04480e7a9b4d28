/**
 * What a program has declared, by name. A model lists no state, layer or memory, and no kind that
 * lacks a behaviour. So this is how a load learns that a patch has removed or changed one.
 */
import { running } from './turn/turn.js';

export type Sort = 'kind' | 'state' | 'memory' | 'layer' | 'set of links';

const latest = new Map<string, unknown>();

/** How a message names a declaration, and a save lists it. */
export const titleOf = (sort: Sort, name: string): string => `${sort} "${name}"`;

/** Notes a declaration. One that is made in a callback need not exist yet when a game is loaded, and is left out. */
export function declare<T extends { readonly name: string }>(sort: Sort, made: T): T {
  if (!running.turn) latest.set(titleOf(sort, made.name), made);
  return made;
}

/** The last that was declared under a name. It may be another model's. */
export const lastDeclared = <T>(sort: Sort, name: string): T | undefined =>
  latest.get(titleOf(sort, name)) as T | undefined;

export const declaredTitles = (): Set<string> => new Set(latest.keys());
