/** A neural network with one hidden layer, whose inputs are sparse and have names. */
import { addScaled } from '../../../base/lists.js';
import { exp } from '../../../base/math.js';

/** Numbers by name. What is left out is 0. */
export type Inputs = Readonly<Record<string, number>>;

/**
 * Each input adds its row of `hidden` to the hidden layer. The inputs that describe a strategy also
 * mix the rows of `output`, so each policy has its own say in how the hidden layer is read.
 */
export interface NetworkWeights {
  readonly hidden: Readonly<Record<string, readonly number[]>>;
  readonly output: Readonly<Record<string, readonly number[]>>;
}

/** Inputs as pairs of numbers: a row, and then its value. */
export type Sparse = ArrayLike<number>;

/** A strategy, as inputs to each layer. */
export interface Candidate {
  readonly hidden: Sparse;
  readonly output: Sparse;
}

/** The weights of one layer: a row for each input. */
export class NeuralLayer {
  readonly index = new Map<string, number>();
  readonly names: string[] = [];
  readonly rows: Float64Array[] = [];

  constructor(weights: NetworkWeights['hidden']) {
    for (const name in weights) this.add(name, weights[name]);
  }

  add(name: string, row: ArrayLike<number>): void {
    this.names.push(name);
    this.index.set(name, this.rows.push(Float64Array.from(row)) - 1);
  }

  /** An input that has no row is left out. */
  sparse(inputs: Inputs): number[] {
    const pairs: number[] = [];
    for (const name in inputs) {
      const row = this.index.get(name);
      // Training keeps its inputs in 32 bits.
      if (row !== undefined && inputs[name] !== 0) pairs.push(row, Math.fround(inputs[name]));
    }
    return pairs;
  }

  /** Adds the inputs' rows to `sum`. */
  mix(inputs: Sparse, sum: Float64Array): Float64Array {
    for (let i = 0; i < inputs.length; i += 2) addScaled(sum, this.rows[inputs[i]], inputs[i + 1]);
    return sum;
  }
}

/** Values a strategy in a situation, through a hidden layer of rectified linear units and a logistic output. */
export class NeuralNetwork {
  readonly hidden: NeuralLayer;
  readonly output: NeuralLayer;
  /** The hidden layer and the weights that read it, as the latest `value` left them. */
  readonly activations: Float64Array;
  readonly readout: Float64Array;
  readonly #situation: Float64Array;

  constructor(
    weights: NetworkWeights,
    readonly width: number,
  ) {
    this.hidden = new NeuralLayer(weights.hidden);
    this.output = new NeuralLayer(weights.output);
    this.activations = new Float64Array(width);
    this.readout = new Float64Array(width);
    this.#situation = new Float64Array(width);
  }

  candidate(inputs: Inputs): Candidate {
    return { hidden: this.hidden.sparse(inputs), output: this.output.sparse(inputs) };
  }

  /** Sets the situation in which `value` judges strategies. */
  setSituation(situation: Sparse): void {
    this.hidden.mix(situation, this.#situation.fill(0));
  }

  /** What a strategy is worth, from 0 to 1. */
  value({ hidden, output }: Candidate): number {
    const { activations, readout, width } = this;
    activations.set(this.#situation);
    this.hidden.mix(hidden, activations);
    this.output.mix(output, readout.fill(0));
    let logit = 0;
    for (let h = 0; h < width; h++) {
      const activation = activations[h];
      logit += (activations[h] = (activation + Math.abs(activation)) / 2) * readout[h];
    }
    return 1 / (1 + exp(-logit));
  }
}
