import { fail, show } from '../../base/errors.js';
import { callable, checkOptions, nameList, oneName } from '../../base/options.js';
import type { Agent } from '../../world/agent.js';
import { declareMachineStates } from '../../world/declarations.js';
import type { LiveTable } from '../../world/internal.js';
import { Kind } from '../../world/kind.js';
import { readState, type Stateful, type StateReader } from './decider-state.js';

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

/** What `decider` can be told of a function. `S` is the type of its state. */
export interface DeciderTraits<F = never, In = never, S = unknown> {
  /** Its name, which becomes the function's `name`. */
  name?: string;
  /** The kind of agent that it decides for. It gives `self` its type. */
  kind?: Kind<F>;
  /** How an error should name it, if it changes other agents and so needs a sequential stage. */
  needsSequential?: string;
  /** The names of its own states, which weights may name. It reads them with `weightOf`. */
  states?: readonly string[];
  /** Builds an agent's state from its memories, for `stateOf`. */
  state?: StateReader<S>;
  /** Leaves its present state, so that its next call starts afresh. `restart` calls this. */
  leave?: (self: [F] extends [never] ? never : Agent<F>, input: In) => void;
  /** The deciders that it calls. Their needs and their states become its own. */
  parts?: Iterable<unknown>;
  /** @internal Stands for it where it is the whole chain of a simultaneous stage. */
  loop?: Loop;
}

/** Takes the turns of a table's first `size` rows, at least one, and starts each with `beginTurn`. */
export type Loop = (table: LiveTable, size: number, input: unknown) => void;

/** What is known of a decider together with all of its parts. */
export interface MergedTraits extends Pick<DeciderTraits, 'leave' | 'state' | 'loop'> {
  readonly states: readonly string[];
  /** The reader of each state in it, with the name of the decider that has that state. */
  readonly readers: ReadonlyMap<StateReader<unknown>, string>;
  /** Whether a plain function in it gets the agent, and so may call a machine that no trait names. */
  readonly opaque: boolean;
}

const TRAITS = Symbol('traits');

type WithState<S> = NoInfer<[S] extends [never] ? unknown : Stateful<S>>;

/**
 * Gives a function the traits of a decider, merged with those of its parts, and returns it. It then
 * nests, takes weights and shows its state as the built-in deciders do.
 *
 * @example
 * const hunger = memory('hunger', 0);
 * const forage = decider((self) => (hunger.get(self) > 3 ? 'eat' : 'rest'), {
 *   name: 'forage',
 *   kind: sheep,
 *   state: (recall) => recall(hunger),
 * });
 */
export function decider<F, In, Out, S = never>(
  decide: (self: Agent<NoInfer<F>>, input: In) => Out | undefined,
  traits: DeciderTraits<NoInfer<F>, In, S> & { kind: Kind<F> },
): Decider<F, In, Out> & WithState<S>;
export function decider<D extends (self: never, input: never) => unknown, S = never>(
  decide: D,
  traits: DeciderTraits<never, never, S>,
): D & WithState<S>;
export function decider(decide: object, given: object): object {
  callable(decide, 'The first argument of decider()');
  const traits = checkOptions(given as DeciderTraits, 'decider()', {
    name: oneName,
    kind: aKind,
    needsSequential: undefined,
    states: nameList,
    state: callable,
    leave: callable,
    parts: undefined,
    loop: undefined,
  });
  const { name, state, states = [] } = traits;
  declareMachineStates(states);
  const parts = traits.parts && [...traits.parts];
  const need = traits.needsSequential ?? parts?.map(needOf).find(Boolean);
  if (name !== undefined) Object.defineProperty(decide, 'name', { value: name });
  const title = (decide as { name: string }).name || 'decider';
  const stateOf: Stateful<unknown>['stateOf'] | undefined =
    state && ((agent, snapshot?: unknown) => readState(title, state, agent, snapshot));
  return Object.assign(
    decide,
    { [TRAITS]: merge(title, traits, traitsOf(decide), parts?.map(traitsOf)) },
    need && { needsSequential: need },
    stateOf && { stateOf },
  );
}

/**
 * Makes a decider leave an agent's present state, so that its next call starts afresh. A decider
 * calls it on a part that it turns away from. It does nothing to a part that has no `leave` trait.
 */
export function restart<F, In>(
  part: Decider<F, In, unknown> | undefined,
  self: Agent<F>,
  input: In,
): void {
  traitsOf(part).leave?.(self as never, input as never);
}

/** `before` is what was known of the bare function. It stands in for `parts` if none are listed. */
function merge(
  name: string,
  { states = [], state, leave, loop }: DeciderTraits,
  before: MergedTraits,
  parts = [before],
): MergedTraits {
  const readers = new Map(state && [[state, name]]);
  for (const part of parts) part.readers.forEach((owner, read) => readers.set(read, owner));
  return {
    states: [...new Set([...states, ...parts.flatMap((part) => part.states)])],
    readers,
    opaque: parts.some((part) => part.opaque),
    state: state ?? before.state,
    leave: leave ?? before.leave,
    loop: loop ?? before.loop,
  };
}

/** The check of an option `kind`. */
export function aKind(value: unknown, what: string): void {
  if (!(value instanceof Kind)) fail(`${what} must be made with kind(), not be ${show(value)}.`);
}

export const needOf = (part: unknown): string | undefined =>
  (part as DeciderTraits | null | undefined)?.needsSequential;

const INERT: MergedTraits = { states: [], readers: new Map(), opaque: false };
const OPAQUE: MergedTraits = { ...INERT, opaque: true };

/** The traits of anything. A plain function that takes the agent is opaque, and all else has none. */
export function traitsOf(part: unknown): MergedTraits {
  if (typeof part !== 'function') return INERT;
  return (part as { [TRAITS]?: MergedTraits })[TRAITS] ?? (part.length > 0 ? OPAQUE : INERT);
}
