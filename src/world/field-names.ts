/** The compiler's side of `checkFieldName`. */
import type { Relation, Verbs } from './agent.js';

/** Is named in the compiler's error when a kind has a field that would hide a verb. */
interface AgentsUseThisNameSoRenameTheField<Name> {
  readonly taken: Name;
}

/** The declarations `S`, if none has the name of something that every agent has. */
export type NoVerbs<S> = S &
  NoInfer<{
    [K in keyof Verbs<object> | keyof Relation<object> | 'toJSON']?: string extends keyof S
      ? unknown
      : AgentsUseThisNameSoRenameTheField<K>;
  }>;
