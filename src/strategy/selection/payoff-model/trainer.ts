/** Fits a network to the results of matches, by Q(λ): temporal differences with eligibility traces. */
import { fail } from '../../../base/errors.js';
import { addScaled, indexOfMax } from '../../../base/lists.js';
import { pow } from '../../../base/math.js';
import type { Random } from '../../../base/random.js';
import {
  NeuralNetwork,
  type Candidate,
  type Inputs,
  type NeuralLayer,
  type NetworkWeights,
  type Sparse,
} from './network.js';

/** The decisions of one match. `chosen` holds indexes of `candidates`. */
export interface Trajectory {
  readonly candidates: readonly Candidate[];
  /** The inputs of every decision, end to end, and where each begins and the last one ends. */
  readonly inputs: Float32Array;
  readonly starts: readonly number[];
  readonly chosen: readonly number[];
}

/**
 * A strategy is valued as if the team chose afresh with this chance at each decision. Were it 1, one
 * decision would matter so little that noise would pick the winner.
 */
export const RECONSIDER = 0.2;
/** The λ of the traces: the share of a later surprise that reaches the decision before. */
const TRACE = 0.85;
const MAX_INPUTS = 5000;

/** A network in training, which grows a row of weights for each input that it meets. */
export class Trainer {
  readonly network: NeuralNetwork;
  readonly #hidden: Adam;
  readonly #output: Adam;
  readonly #slope: Float64Array;

  constructor(
    width: number,
    private readonly random: Random,
  ) {
    this.network = new NeuralNetwork({ hidden: {}, output: {} }, width);
    this.#hidden = new Adam(this.network.hidden);
    this.#output = new Adam(this.network.output);
    this.#slope = new Float64Array(width);
  }

  /** The inputs as the network reads them. It grows a row for each name that is new. */
  situation(inputs: Inputs): number[] {
    this.#grow(this.network.hidden, Object.keys(inputs));
    return this.network.hidden.sparse(inputs);
  }

  candidate(inputs: Inputs): Candidate {
    this.#grow(this.network.hidden, Object.keys(inputs));
    this.#grow(this.network.output, Object.keys(inputs));
    return this.network.candidate(inputs);
  }

  /** The same match as it would be with each input renamed. */
  mirrored(trajectory: Trajectory, rename: (input: string) => string): Trajectory {
    const { hidden, output } = this.network;
    const renamed = (layer: NeuralLayer, inputs: Sparse): Float32Array => {
      const twins = layer.names.map(rename);
      this.#grow(layer, twins);
      const rows = twins.map((name) => layer.index.get(name) as number);
      const pairs = Float32Array.from(inputs);
      for (let i = 0; i < pairs.length; i += 2) pairs[i] = rows[pairs[i]];
      return pairs;
    };
    const candidates = trajectory.candidates.map((candidate) => ({
      hidden: [...renamed(hidden, candidate.hidden)],
      output: [...renamed(output, candidate.output)],
    }));
    return { ...trajectory, candidates, inputs: renamed(hidden, trajectory.inputs) };
  }

  values(situation: Sparse, candidates: readonly Candidate[]): number[] {
    this.network.setSituation(situation);
    return candidates.map((candidate) => this.network.value(candidate));
  }

  /** Adds up the gradient of one match, whose `result` is from 0 to 1, from its end backwards. */
  accumulate({ candidates, inputs, starts, chosen }: Trajectory, result: number): void {
    let target = result;
    for (let t = chosen.length - 1; t >= 0; t--) {
      const situation = inputs.subarray(starts[t], starts[t + 1]);
      const values = this.values(situation, candidates);
      const [taken, best] = [chosen[t], indexOfMax(values)];
      this.#descend(situation, candidates[taken], target);
      const before = chosen[t - 1] ?? taken;
      // What followed a trial of some other strategy says nothing of the one before it.
      const surprise = taken === before || taken === best ? TRACE * (target - values[taken]) : 0;
      target = values[before] + RECONSIDER * (values[best] - values[before]) + surprise;
    }
  }

  /** Moves the weights against the gradient, and clears it. */
  step(rate: number): void {
    this.#hidden.step(rate);
    this.#output.step(rate);
  }

  /** Three decimals are as many as the training can tell, and keep the saved text short. */
  weights(): NetworkWeights {
    const read = ({ index, rows }: NeuralLayer): NetworkWeights['hidden'] =>
      Object.fromEntries(
        [...index].map(([name, i]) => [
          name,
          Array.from(rows[i], (w) => Math.round(1e3 * w) / 1e3 + 0),
        ]),
      );
    return { hidden: read(this.network.hidden), output: read(this.network.output) };
  }

  /** Backpropagation of the cross-entropy, for the situation that the network was last set to. */
  #descend(situation: Sparse, candidate: Candidate, target: number): void {
    const error = this.network.value(candidate) - target;
    const { activations, readout } = this.network;
    const slope = this.#slope;
    for (let h = 0; h < slope.length; h++) slope[h] = +(activations[h] > 0) * readout[h];
    this.#output.add(candidate.output, activations, error);
    this.#hidden.add(candidate.hidden, slope, error);
    this.#hidden.add(situation, slope, error);
  }

  #grow(layer: NeuralLayer, names: readonly string[]): void {
    const spread = layer === this.network.hidden ? 0.3 : 0.03;
    for (const name of names) {
      if (layer.index.has(name)) continue;
      if (layer.rows.length === MAX_INPUTS)
        fail(
          `A payoff model takes up to ${MAX_INPUTS} inputs, and "${name}" is one more. Use fewer states or features.`,
        );
      const { length } = this.#slope;
      layer.add(
        name,
        Array.from({ length }, () => this.random.normal(0, spread)),
      );
    }
  }
}

const [MOMENTUM, MEMORY, DECAY] = [0.9, 0.999, 0.02];

/** AdamW (Loshchilov and Hutter, 2019) for one layer. */
class Adam {
  readonly #moments: Record<'gradient' | 'mean' | 'square', Float64Array>[] = [];
  readonly #steps: number[] = [];

  constructor(private readonly layer: NeuralLayer) {}

  add(inputs: Sparse, slope: Float64Array, error: number): void {
    while (this.#moments.length < this.layer.rows.length) {
      const [gradient, mean, square] = [0, 1, 2].map(() => new Float64Array(slope.length));
      this.#moments.push({ gradient, mean, square });
      this.#steps.push(0);
    }
    for (let i = 0; i < inputs.length; i += 2)
      addScaled(this.#moments[inputs[i]].gradient, slope, error * inputs[i + 1]);
  }

  step(rate: number): void {
    this.#moments.forEach(({ gradient, mean, square }, i) => {
      const row = this.layer.rows[i];
      const unbiased = Math.sqrt(1 - pow(MEMORY, ++this.#steps[i]));
      for (let h = 0; h < row.length; h++) {
        mean[h] += (1 - MOMENTUM) * (gradient[h] - mean[h]);
        square[h] += (1 - MEMORY) * (gradient[h] * gradient[h] - square[h]);
        row[h] -= rate * ((unbiased * mean[h]) / (Math.sqrt(square[h]) + 1e-3) + DECAY * row[h]);
      }
      gradient.fill(0);
    });
  }
}
