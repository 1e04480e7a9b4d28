/**
 * Vector quantisation: every kind of evidence as tokens, so that one kind of table can count them
 * all. A point is shared among its nearest k-means centres.
 */
import { exp, log } from '../../../../base/math.js';
import type { Random } from '../../../../base/random.js';
import { rounded, thinned } from '../numerics/compact.js';
import type { Point } from '../numerics/geometry.js';
import { distances, kMeans } from '../numerics/k-means.js';
import { between, quantileGrid, rankOn } from '../numerics/quantile-grid.js';
import type { Observation } from '../observation/observation.js';
import { measuresOf, type TrackSchema } from '../observation/schema.js';

/** The tokens that were found in training. */
export interface TokenVocabulary {
  /** For each of `SPACES`, its k-means centres and their mean squared error. */
  readonly spaces: readonly { centres: readonly number[]; width: number; error: number }[];
  /** For states and then events, the pairs that followed each other, each packed in a number. */
  readonly pairs: readonly (readonly number[])[];
  /** The quantile grid of each further number. */
  readonly ladders: readonly (readonly number[])[];
}

/** One way to turn an observation into tokens, whose weights add up to 1. */
export interface Tokenizer {
  readonly name: string;
  /** Channels that describe one thing are mixed; those of different families multiply. */
  readonly family: string;
  /** Its first token, and how many it has. */
  readonly first: number;
  readonly size: number;
  /** Its first column in a row of tokens, and how many it has. */
  readonly column: number;
  readonly spread: number;
}

/** Rows of `Tokeniser.width` tokens, with their weights. A column that is not used has weight 0. */
export interface Tokens {
  readonly ids: Int32Array;
  readonly weights: Float32Array;
}

type Writer = (
  observation: Observation,
  ids: Int32Array,
  weights: Float32Array,
  at: number,
) => void;

const SPACES: readonly {
  name: string;
  family: string;
  most: number;
  spread: number;
  pointOf: (observation: Observation) => Point | null;
}[] = [
  { name: 'zone', family: 'position', most: 16, spread: 3, pointOf: ({ place }) => place },
  { name: 'place', family: 'position', most: 192, spread: 6, pointOf: ({ place }) => place },
  { name: 'offset', family: 'position', most: 64, spread: 4, pointOf: ({ offset }) => offset },
  {
    name: 'motion',
    family: 'position',
    most: 768,
    spread: 6,
    pointOf: ({ place, velocity }) => place && velocity && place.concat(velocity),
  },
  { name: 'gait', family: 'gait', most: 16, spread: 3, pointOf: ({ gait }) => gait },
  {
    name: 'course',
    family: 'course',
    most: 32,
    spread: 3,
    pointOf: ({ smoothed }) =>
      smoothed && [
        smoothed[0].speed,
        4 * smoothed[1].directness,
        4 * smoothed[2].directness,
        smoothed[0].cosine,
        Math.abs(smoothed[1].sine),
      ],
  },
];
const POINTS_A_CENTRE = 16;
const MAX_PAIRS = 4096;
const LEVELS = 8;
const AGES = 16;
/** A centre this many mean squared errors further than the nearest would weigh under 3% of it. */
const REACH = 7;

const symbolsOf = ({ states, events }: TrackSchema) =>
  [
    { name: 'state', earlier: 'stateBefore', size: states.length && states.length + 1 },
    { name: 'event', earlier: 'eventBefore', size: events.length && events.length + 1 },
  ] as const;

/** Finds the tokens in a sample of observations. */
export function vocabularyOf(
  reading: TrackSchema,
  sample: readonly Observation[],
  random: Random,
): TokenVocabulary {
  const spaces = SPACES.map(({ most, pointOf }) => {
    const points = sample.map(pointOf).filter((point) => point !== null);
    if (points.length === 0) return { centres: [], width: 1, error: 0 };
    const count = Math.min(most, Math.max(8, Math.floor(points.length / POINTS_A_CENTRE)));
    const some = random.shuffled(points).slice(0, Math.max(4000, POINTS_A_CENTRE * count));
    const { centres, error } = kMeans(some, count, 4, random);
    return { centres: Array.from(centres, rounded), width: points[0].length, error: error + 1e-9 };
  });
  const pairs = symbolsOf(reading).map(({ name, earlier, size }) => {
    const counts = new Map<number, number>();
    for (const { [name]: now, [earlier]: before } of sample) {
      const pair = before * size + now;
      if (now >= 0 && before >= 0) counts.set(pair, (counts.get(pair) ?? 0) + 1);
    }
    const ranked = [...counts].sort(([a, m], [b, n]) => n - m || a - b);
    return ranked.slice(0, MAX_PAIRS).map(([pair]) => pair);
  });
  const ladders = measuresOf(reading).map((_, m) =>
    quantileGrid(
      thinned(sample.map(({ measures }) => measures[m]).filter(Number.isFinite), 20_001),
    ),
  );
  return { spaces, pairs, ladders };
}

/** Turns observations into rows of tokens. */
export class Tokeniser {
  readonly channels: Tokenizer[] = [];
  /** For each token, its channel, and the group of tokens among which it is one outcome. */
  readonly channelOf: number[] = [];
  readonly groupOf: number[] = [];
  groups = 0;
  width = 0;
  readonly #writers: Writer[] = [];

  constructor(reading: TrackSchema, { spaces, pairs, ladders }: TokenVocabulary) {
    for (const [s, { name, family, spread, pointOf }] of SPACES.entries()) {
      const size = spaces[s].centres.length / spaces[s].width;
      const near = Math.min(spread, size);
      this.#add(name, family, size, near, nearestCentres(spaces[s], near, pointOf));
    }
    for (const [s, { name, earlier, size }] of symbolsOf(reading).entries()) {
      this.#add(
        name,
        name,
        size,
        1,
        one((seen) => seen[name]),
      );
      const index = new Map(pairs[s].map((pair, i) => [pair, i]));
      const pairOf = ({ [name]: now, [earlier]: before }: Observation): number =>
        now < 0 || before < 0 ? -1 : (index.get(before * size + now) ?? -1);
      const froms = pairs[s].map((pair) => Math.floor(pair / size));
      this.#add(`next ${name}`, name, index.size, 1, one(pairOf), froms);
    }
    if (reading.stays) {
      const ages = Array.from({ length: 2 * AGES }, (_, token) => token >> 1);
      this.#add('stay', 'stay', ages.length, 1, one(stayOf), ages);
    }
    for (const [m, name] of measuresOf(reading).entries())
      this.#add(`level of ${name}`, 'measures', LEVELS, 2, ({ measures }, ids, weights, at) => {
        if (Number.isNaN(measures[m])) return;
        const [level, part] = between(rankOn(ladders[m], measures[m]), LEVELS);
        [ids[at], ids[at + 1], weights[at], weights[at + 1]] = [level, level + 1, 1 - part, part];
      });
  }

  tokenise(observations: readonly Observation[]): Tokens {
    const { width, channels } = this;
    const ids = new Int32Array(observations.length * width);
    const weights = new Float32Array(ids.length);
    for (let i = 0; i < observations.length; i++)
      for (let c = 0; c < channels.length; c++) {
        const { first, column, spread } = channels[c];
        const at = i * width + column;
        this.#writers[c](observations[i], ids, weights, at);
        for (let k = 0; k < spread; k++) ids[at + k] += first;
      }
    return { ids, weights };
  }

  #add(
    name: string,
    family: string,
    size: number,
    spread: number,
    write: Writer,
    given?: number[],
  ): void {
    if (size === 0) return;
    for (let t = 0; t < size; t++) {
      this.channelOf.push(this.channels.length);
      this.groupOf.push(this.groups + (given?.[t] ?? 0));
    }
    this.groups += 1 + Math.max(0, ...(given ?? []));
    const first = this.channelOf.length - size;
    this.channels.push({ name, family, first, size, column: this.width, spread });
    this.#writers.push(write);
    this.width += spread;
  }
}

const one =
  (tokenOf: (observation: Observation) => number): Writer =>
  (observation, ids, weights, at) => {
    const token = tokenOf(observation);
    if (token >= 0) [ids[at], weights[at]] = [token, 1];
  };

/** Whether an agent left its state, given how long it had been there, on a logarithmic scale. */
const stayOf = ({ stay, state, stateBefore }: Observation): number =>
  Number.isNaN(stay)
    ? -1
    : 2 * Math.min(AGES - 1, Math.floor(3 * log(1 + stay))) + +(state !== stateBefore);

/** Spreads a point over its nearest centres, by a Gaussian as wide as the centres' own error. */
function nearestCentres(
  { centres: saved, width, error }: TokenVocabulary['spaces'][number],
  spread: number,
  pointOf: (observation: Observation) => Point | null,
): Writer {
  const centres = Float64Array.from(saved);
  const squares = new Float64Array(centres.length / width);
  const least = new Float64Array(spread);
  return (observation, ids, weights, at) => {
    const point = pointOf(observation);
    if (!point) return;
    distances(centres, point, squares);
    least.fill(Infinity);
    for (let c = 0, worst = Infinity; c < squares.length; c++) {
      if (squares[c] >= worst) continue;
      let k = spread - 1;
      for (; k > 0 && least[k - 1] > squares[c]; k--) {
        least[k] = least[k - 1];
        ids[at + k] = ids[at + k - 1];
      }
      least[k] = squares[c];
      ids[at + k] = c;
      worst = least[spread - 1];
    }
    let total = 0;
    for (let k = 0; k < spread && least[k] - least[0] < REACH * error; k++)
      total += weights[at + k] = exp((least[0] - least[k]) / (2 * error));
    for (let k = 0; k < spread; k++) weights[at + k] /= total;
  };
}
