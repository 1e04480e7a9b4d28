import { fail, suggest } from '../../../base/errors.js';
import { mapValues } from '../../../base/map-values.js';
import type { Strategy } from '../../strategies.js';
import { playbookOf, type Chances, type Situation } from '../situation.js';
import { FEATURE, situationInputs, strategyInputs, type Features } from './inputs.js';
import { NeuralNetwork, type Candidate, type Inputs, type NetworkWeights } from './network.js';

/** All that a payoff model has learned, as plain data. */
export interface PayoffWeights extends NetworkWeights {
  /** The lowest and the highest result that it saw. */
  readonly range: readonly [number, number];
  /** The seconds between the decisions that it learned from. */
  readonly every: number;
}

/** Payoffs for `select` that hold for any line-up and situation. `learnPayoffs` makes one. */
export class PayoffModel {
  readonly #network: NeuralNetwork;
  readonly #candidates = new WeakMap<Strategy, Candidate>();

  /** @internal */
  constructor(
    readonly weights: PayoffWeights,
    /** @internal */
    readonly features?: Features<never>,
    /** Whether to refuse new features. Only the `features` of a loaded model can have been edited since. */
    private readonly strict = false,
  ) {
    this.#network = new NeuralNetwork(weights, weights.output.bias.length);
  }

  /** The result to expect of the match if the team now takes up each strategy of its `playbook`. */
  expected(situation: Situation): Chances {
    const network = this.#network;
    const [low, high] = this.weights.range;
    this.#checkRivals(situation);
    const inputs = situationInputs(situation, this.features);
    if (this.strict) this.#checkFeatures(inputs);
    network.setSituation(network.hidden.sparse(inputs));
    return mapValues(
      playbookOf(situation),
      (strategy, name) => low + (high - low) * network.value(this.#candidate(strategy, name)),
    );
  }

  /** A feature with no weights would count as 0, so one that was renamed or added is refused. */
  #checkFeatures(inputs: Inputs): void {
    const { index, names } = this.#network.hidden;
    for (const input in inputs) {
      if (index.has(input) || !input.startsWith(FEATURE)) continue;
      const name = input.slice(FEATURE.length);
      const learned = names.flatMap((row) =>
        row.startsWith(FEATURE) ? row.slice(FEATURE.length) : [],
      );
      fail(
        `The payoff model was learned without the feature "${name}". Give the feature its old name, ` +
          `or learn the model again. ${suggest(name, learned)} If it is only too rare to have come up ` +
          "in practice, give loadPayoffModel() { newFeatures: 'ignore' }.",
      );
    }
  }

  /** A policy that is new to the model is passed over, but a whole library of them would leave it blind. */
  #checkRivals({ rivals = {} }: Situation): void {
    for (const [name, { policies = {} }] of Object.entries(rivals)) {
      const names = Object.keys(Object.values(policies)[0] ?? {});
      if (
        names.length > 1 &&
        !names.some((policy) => this.#network.hidden.index.has(`theirs:${policy}`))
      )
        fail(
          `The payoff model knows none of the policies that "${name}" may follow, such as "${names[0]}". ` +
            'Use the library that it was learned with, or learn it again.',
        );
    }
  }

  #candidate(strategy: Strategy, name: string): Candidate {
    const known = this.#candidates.get(strategy);
    if (known) return known;
    const played = Object.keys(this.weights.output).flatMap(
      (row) => /^ours:(.*)/.exec(row)?.[1] ?? [],
    );
    for (const policy of strategy.policies)
      if (!played.includes(policy))
        fail(
          `Strategy "${name}" has the policy "${policy}", which the payoff model never played. ` +
            `Learn it again with this strategy. ${suggest(policy, played)}`,
        );
    const candidate = this.#network.candidate(strategyInputs(strategy));
    if (Object.isFrozen(strategy)) this.#candidates.set(strategy, candidate);
    return candidate;
  }
}
