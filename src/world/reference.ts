import type { Agent, AnyKind } from './agent.js';
import { Field } from './fields.js';
import { Kind, refuseKind } from './kind.js';

/** Stands for the kind in which a field is declared. */
type OwnKind = {
  readonly $ownKind: true;
};

/** The values that a kind's fields hold. */
export type AgentValues<S> = {
  -readonly [K in keyof S]: S[K] extends Field<infer T>
    ? [T] extends [OwnKind]
      ? Agent<AgentValues<S>> | undefined
      : T
    : S[K];
};

/**
 * A field that refers to an agent. It reads as that live agent, or as `undefined` if there is none or
 * it has died. In a copy or a snapshot it is the agent's id. With no kind given, it refers to one of
 * its own kind. A kind that is declared later is given by its name.
 *
 * @example kind('worker', { employer: reference(firm), mentor: reference() })
 */
export function reference(): Field<OwnKind>;
export function reference<K extends [AnyKind, ...AnyKind[]]>(
  ...kinds: K
): Field<Agent<K[number]['values']> | undefined>;
export function reference<F = object>(...kinds: (AnyKind | string)[]): Field<Agent<F> | undefined>;
export function reference(...kinds: (AnyKind | string)[]): Field<unknown> {
  const names = kinds.map((kind) =>
    typeof kind === 'string' ? kind : kind instanceof Kind ? kind.name : refuseKind(kind),
  );
  return new Field({
    type: 'reference',
    default: undefined,
    ...(names.length > 0 && { kinds: names }),
  });
}
