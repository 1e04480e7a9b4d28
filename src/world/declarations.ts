/**
 * What the program has declared, by name. A model does not list its states, layers and memories, nor kinds
 * that have no behaviour, so this is the only way for a load to learn that a patch has removed or changed one.
 *
 * Several models may each declare one name. Every distinct form is therefore kept, and `saves/namesakes.ts`
 * lets none of them shape a save that it may not own. Besides saves, only the check of weights reads this
 * table, since it cannot see which machines a plain function calls.
 */
import { digest } from '../base/hash.js';
import { running } from './turn/turn.js';

/** What can be declared, as a message names it. */
export type Sort = 'kind' | 'state' | 'memory' | 'layer' | 'set of links' | 'machine state';

/** A declaration, and the digest of all about it that decides how saved data is fitted to it. */
interface Declaration<T = object> {
  readonly made: T;
  readonly form: string;
}

/** By title, and then by form. */
const declarations = new Map<string, Map<string, Declaration>>();
const forms = new WeakMap<object, string>();

/**
 * A model's function runs again for each run and load, so only the last that any has declared is kept.
 * Memories are the exception, since two machines of one model may share a name.
 */
const IN_A_MODEL = '';

/** How a message names a declaration, and a save lists it. */
export const titleOf = (sort: Sort, name: string): string => `${sort} "${name}"`;

/** Notes a declaration. One that is made in a callback need not exist yet when a game is loaded, and is left out. */
export function declare<T extends { readonly name: string }>(
  sort: Sort,
  made: T,
  details?: unknown,
): T {
  if (running.turn) return made;
  const title = titleOf(sort, made.name);
  const form = digest(details);
  const known = declarations.get(title) ?? new Map<string, Declaration>();
  const key = running.building > 0 && sort !== 'memory' ? IN_A_MODEL : form;
  declarations.set(title, known.set(key, { made, form }));
  forms.set(made, form);
  return made;
}

/** Notes the states that weights may name. A callback's count too, since its machine may be called seldom. */
export function declareMachineStates(names: readonly string[]): void {
  for (const name of names) declarations.set(titleOf('machine state', name), new Map());
}

/** The names of all of one sort that have been declared so far. */
export const declaredNames = (sort: Sort): string[] =>
  [...declarations.keys()]
    .filter((title) => title.startsWith(`${sort} "`))
    .map((title) => title.slice(sort.length + 2, -1));

/** All that go by a title, in whichever model. */
export const declarationsOf = <T>(title: string): Declaration<T>[] =>
  [...(declarations.get(title)?.values() ?? [])] as Declaration<T>[];

/** The form of something that `declare` has noted. */
export const declaredForm = (made: object): string | undefined => forms.get(made);

/** The titles of all that has been declared so far. */
export const declaredTitles = (): Set<string> => new Set(declarations.keys());
