import { decider, traitsOf, type Decider } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import { checkKeys, fail, inRange } from '../../base/errors.js';
import { callable, checkArity, keyed } from '../../base/options.js';
import { currentDecisions } from '../../world/internal.js';
import { WeightCheck } from './weight-check.js';

/** A factor for the chance of each state, by its name. A state that is left out has the factor 1. */
export type Weights<S extends string = string> = Readonly<Partial<Record<S, number>>>;

/**
 * A decider that calls `inner` with the chances of its machines' states multiplied by `weights`.
 * Weights nest, and reach sub-machines: that is how a policy and a strategy bias a personality.
 *
 * @example const bold = weighted(player, { attack: 3, defend: 0.5 });
 */
export function weighted<F, In, Out>(
  inner: Decider<F, In, Out>,
  weights: Weights,
): Decider<F, In, Out> {
  checkArity(arguments, 2, 'weighted()', 'To apply more weights, nest it.');
  callable(inner, 'The decider of weighted()');
  const { states, opaque, leave } = traitsOf(inner);
  const known = leave !== undefined || !opaque;
  checkWeights(weights, known ? states : undefined, 'weighted()');
  const factors = { ...weights };
  let checked = known;
  const decide: Decider<F, In, Out> = (self, input) => {
    const decision = withWeights(factors, inner, self, input);
    if (!checked) checkHidden(factors, inner, self);
    checked = true;
    return decision;
  };
  return decider(decide, { name: inner.name, leave, parts: [inner] });
}

/**
 * The product of the weights that every `weighted` and strategy around the present call give to
 * `state`, or 1 if none does. A decider of your own multiplies its chances or scores by this.
 *
 * @example const score = utility(self) * weightOf('attack');
 */
export function weightOf(state: string): number {
  const weights = currentDecisions()?.weights ?? [];
  let product = 1;
  for (let i = 0; i < weights.length; i++) product *= weights[i][state] ?? 1;
  return product;
}

/** Checks the weights of a function that has just been called, and so has shown the machines that it ran. */
function checkHidden(weights: Weights, inner: unknown, self: object): void {
  const check = new WeightCheck();
  check.declare(inner);
  check.observe(self);
  const state = check.wrong(Object.keys(weights));
  if (state !== undefined)
    fail(`The machine in weighted() has no "${state}". ${check.remedy(state)}`);
}

/** Calls `decide` with `weights` in force. */
export function withWeights<F, In, Out>(
  weights: Weights,
  decide: Decider<F, In, Out>,
  self: Agent<F>,
  input: In,
): Out | undefined {
  const inForce = currentDecisions()?.weights;
  inForce?.push(weights);
  try {
    return decide(self, input);
  } finally {
    inForce?.pop();
  }
}

/** A quick test that `weights` names only these states. */
export function fits(weights: Weights, states: readonly string[]): boolean {
  for (const state in weights) if (!states.includes(state)) return false;
  return typeof weights === 'object';
}

/** Throws unless each weight is a number of 0 or more, and names one of `states` if they are given. */
export function checkWeights(
  weights: Weights,
  states: readonly string[] | undefined,
  what: string,
): void {
  keyed(weights, `The weights in ${what}`);
  if (states) checkKeys(weights, states, `The machine in ${what}`);
  for (const [state, weight] of Object.entries(weights))
    inRange(weight as number, `The weight of "${state}" in ${what}`, 0, Number.MAX_VALUE);
}
