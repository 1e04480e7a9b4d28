import type { Agent } from '../../world/agent.js';
import { stateNames } from '../../world/declarations.js';

/**
 * A way to decide: a function from an agent and its input to a decision. Returning `undefined`
 * decides nothing, and ends the agent's chain for this tick. State machines, rules, interactions,
 * steering and dynamics are all deciders, so one nests in another by being called.
 */
export interface Decider<F, In, Out> {
  (self: Agent<F>, input: In): Out | undefined;
  /** Names the part of it, if any, that works only in a sequential stage. */
  readonly needsSequential?: string;
}

export interface DeciderTraits {
  /** Its name, if it changes other agents and so needs a sequential stage. */
  needsSequential?: string;
  /** The names of its own states, which weights may name. */
  states?: readonly string[];
  /** Leaves its present state, so that its next call starts afresh. A machine around it calls this. */
  leave?: (self: never, input: never) => void;
  /** The deciders that it calls. Their needs and their states become its own. */
  parts?: Iterable<unknown>;
}

/** What is known of a decider together with all of its parts. */
export interface MergedTraits extends Pick<DeciderTraits, 'leave'> {
  readonly states: readonly string[];
  /** Whether a plain function in it gets the agent, and so may call a machine that no trait names. */
  readonly opaque: boolean;
}

const TRAITS = Symbol('traits');

/** Gives a decider its traits, merged with its parts', so that a misuse is refused early. */
export function decider<D extends (self: never, input: never) => unknown>(
  decide: D,
  { needsSequential, states = [], leave, parts }: DeciderTraits,
): D {
  for (const state of states) stateNames.add(state);
  const called = [...(parts ?? [])];
  const inner = (parts ? called : [decide]).map(traitsOf);
  const merged: MergedTraits = {
    states: [...new Set([...states, ...inner.flatMap((part) => part.states)])],
    opaque: inner.some((part) => part.opaque),
    leave: leave ?? traitsOf(decide).leave,
  };
  const need = needsSequential ?? called.map(needOf).find(Boolean);
  return Object.assign(decide, { [TRAITS]: merged }, need && { needsSequential: need });
}

export const needOf = (part: unknown): string | undefined =>
  (part as DeciderTraits | null | undefined)?.needsSequential;

const [OPAQUE, INERT] = [true, false].map((opaque): MergedTraits => ({ states: [], opaque }));

export function traitsOf(part: unknown): MergedTraits {
  if (typeof part !== 'function') return INERT;
  return (part as { [TRAITS]?: MergedTraits })[TRAITS] ?? (part.length > 0 ? OPAQUE : INERT);
}
