/** The ways to write a formula or an equation, and the routine that each is compiled to. */
import type { Agent } from '../../world/agent.js';
import type { RegisterFrame } from './frame.js';
import type { VariableScope, ScopeEntry } from './scope.js';
import type { Variables } from './variables.js';

/** A number, a function of the variables, or text made with `formula()`. True counts as 1. */
export type Formula<F, In, N extends string> =
  number | ((v: Variables<N>, self: Agent<F>, input: In) => number | boolean) | TextFormula;

/** A formula for each of some variables, or text made with `equations()`. */
export type Equations<F, In, N extends string> =
  { readonly [Name in N]?: Formula<F, In, N> } | TextEquations;

export type AnyFormula = Formula<Record<string, unknown>, unknown, string>;
export type AnyEquations = Equations<Record<string, unknown>, unknown, string>;

/** Reads some of a frame's registers, and writes others. */
export type Routine = (frame: RegisterFrame) => void;

/** Whether equations give rates of change, or values to jump to. */
export type Use = 'flow' | 'reset';

/** Gives the register for the right-hand side of the equation for `entry`. */
export type Destination = (entry: ScopeEntry) => number;

/** What `formula()` of `pincer/equations` returns. */
export class TextFormula {
  /** @internal */
  constructor(
    /** The text as it was given. */
    readonly text: string,
    /** @internal */
    readonly compile: (scope: VariableScope, place: string, slot: number) => Routine,
  ) {}
}

/** What `equations()` of `pincer/equations` returns. */
export class TextEquations {
  /** @internal */
  constructor(
    /** The text as it was given. */
    readonly text: string,
    /** @internal */
    readonly compile: (scope: VariableScope, place: string, use: Use, to: Destination) => Routine,
  ) {}
}
