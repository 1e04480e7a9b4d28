/** The types of an agent's data: its identity, its fields and its copies. `agent.ts` has those of live agents. */
import type { COPY } from '../base/plain.js';
import type { Vec2, Vector } from '../base/vec.js';
import type { Kind } from './kind.js';
import type { Place } from './space/space.js';

/** The type of a kind's `position`. */
export type PlaceOf<F> = F extends { position: infer P extends Place } ? P : Vec2;
/** The type of an offset between two of a kind's agents. */
export type OffsetOf<F> = F extends { position: infer P extends Vector } ? P : Vec2;

/** Any kind. A query of several gives agents with the fields of any of them. */
export type AnyKind = Kind<unknown>;

/** Who an agent is. Live agents and their copies both have it. */
export interface Identity {
  /** Unique in the run, and never used again. */
  readonly id: number;
  /** The name of the agent's kind. */
  readonly kind: string;
}

/** An agent, a copy of one, or its id. */
export type Identified = { readonly id: number } | number;

/** What a copy holds for a reference to the agent `A`: its id. */
export type Id<A> = number & { readonly [COPY]?: A };

type Stored<T> = T extends { [COPY](): unknown } ? Id<T> : T;
type Copied<F> = { readonly [K in keyof F]: Stored<F[K]> };
type Writable<T> = T extends { [COPY](): unknown } ? Identified : DeepReadonly<T>;
/** A value is copied when it is stored, so a readonly list will do for a list. */
type DeepReadonly<T> = unknown extends T
  ? T
  : T extends ReadonlyMap<unknown, unknown> | ReadonlySet<unknown> | Copyable<unknown>
    ? T
    : { readonly [K in keyof T]: DeepReadonly<T[K]> };

/** Values for some of an agent's fields. A reference takes an agent, a copy of one or an id. */
export type Given<F> = Partial<F> | { [K in keyof F]?: Writable<F[K]> };

/** Where a neighbour lay from the asker when it was found. */
export interface Relation<F> {
  /** The shortest vector to it, across the edge if the space wraps. */
  readonly offset: Readonly<OffsetOf<F>>;
  /** How far away it lay, in the space's own measure. */
  readonly distance: number;
  /** The direction of `offset`, in radians. */
  readonly bearing: number;
}

/** A plain, frozen copy of an agent. A reference in it is an id. */
export type AgentData<F = object> = Identity & Copied<F>;

/** A plain, frozen copy of a neighbour. */
export type NeighbourData<F = object> = AgentData<F> & Relation<F>;

/** What gives a `Copy` of itself when it is sensed, shared, stored or passed to `plain`. */
export interface Copyable<Copy> {
  [COPY](): Copy;
}

/** The reverse of a copy: fields that can be assigned, with each reference as an agent again. */
export type Mutable<T> = { -readonly [K in keyof T]: Referent<T[K]> };
type Referent<T> = T extends number ? (typeof COPY extends keyof T ? T[typeof COPY] : T) : T;

/** The names of the fields that hold a `T`. */
export type FieldsOfType<F, T> = { [K in keyof F & string]: F[K] extends T ? K : never }[keyof F &
  string];

/** The type of the sum or mean of the field `K`. */
export type Total<F, K> = K extends 'offset'
  ? OffsetOf<F>
  : K extends keyof F
    ? F[K] extends Vector
      ? F[K]
      : number
    : number;
