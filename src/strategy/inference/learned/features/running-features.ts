/**
 * A match so far as a row of numbers: means, spreads, extremes and first times, over plain and
 * exponential windows. They come from running sums that do not grow with its length.
 */
import { clamp, exp, log } from '../../../../base/math.js';
import { describeMove } from '../../moves/move.js';
import { rounded } from '../numerics/compact.js';
import { middleOf, type Point } from '../numerics/geometry.js';
import type { Observation } from '../observation/observation.js';
import type { Encoding } from './encoding.js';
import { PathShape } from './path-shape.js';
import { signalsOf, type Signal } from './signals.js';
import type { Tokenizer, Tokeniser, Tokens } from './tokens.js';

// The sums open with these. Each signal then has a weight, a sum and a sum of squares for each of
// four windows, and its extremes; each tallied token has two weights and a first time.
const [LATEST, COUNT, RECENT_COUNT, HEAD] = [0, 1, 2, 3];
const [ALL, FIRST, LAST, RECENT, LEAST, MOST, SIGNAL] = [0, 3, 6, 9, 12, 13, 14] as const;
const TALLY = 3;
/** The first time of what has not happened, on a scale on which matches end at 1. */
const NEVER = 2;
const MAX_TALLIED = 80;
/** The name of every feature that is a point of the path's shape. */
export const PATH_SHAPE = 'the shape of the path';
const WINDOWS = { [ALL]: '', [FIRST]: ' at the start', [LAST]: ' now', [RECENT]: ' lately' };
const [EVERY_WINDOW, LONG_WINDOWS] = [[ALL, FIRST, LAST, RECENT] as const, [ALL, RECENT] as const];

/** What one frame adds to the sums. It is worked out once, since every hypothesis takes it. */
export interface FrameFeatures {
  readonly count: number;
  readonly tokens: Tokens;
  /** For each signal: how many values it had, their sum, that of their squares, the least and the greatest. */
  readonly signals: readonly number[];
  readonly middle: Point | null;
}

/** Lays out the running sums, adds frames to them, and reads features from them. The caller holds the sums. */
export class RunningFeatures {
  /** What each feature is, in words. */
  readonly names = ['the time', 'the time since the last sighting', 'the rate of sightings'];
  /** The features that are first times, whose order may tell more than their values. */
  readonly times: number[] = [];
  readonly #signals: Signal[];
  readonly #tallied: (Tokenizer & { at: number })[] = [];
  readonly #tokenNames: string[] = [];
  readonly #blank: number[];
  readonly #horizon: number;
  readonly #shape: PathShape;

  constructor(
    private readonly encoding: Encoding,
    private readonly tokeniser: Tokeniser,
  ) {
    this.#horizon = encoding.horizon;
    this.#signals = signalsOf(encoding);
    this.#blank = new Array<number>(HEAD + SIGNAL * this.#signals.length).fill(0);
    for (const { name, detailed, sided } of this.#signals) {
      for (const window of detailed ? EVERY_WINDOW : LONG_WINDOWS)
        this.names.push(
          `the mean ${name}${WINDOWS[window]}`,
          `the spread of ${name}${WINDOWS[window]}`,
        );
      if (detailed)
        this.names.push(...['least', 'greatest', 'change in'].map((what) => `the ${what} ${name}`));
      if (sided) this.names.push(`the ${name.replace(' to the left', '')}, either way`);
    }
    const { axes, gap } = encoding.reading;
    this.#shape = new PathShape(axes.length, this.#blank.length, gap);
    this.#blank.push(...new Array<number>(this.#shape.size).fill(0));
    for (let i = 0; i < this.#shape.points * axes.length; i++) this.names.push(PATH_SHAPE);
    for (const channel of tokeniser.channels) {
      const names = tokenNames(channel, encoding).slice(0, MAX_TALLIED);
      if (names.length > 0)
        this.#tallied.push({ ...channel, size: names.length, at: this.#blank.length });
      for (const name of names) {
        this.#tokenNames.push(name);
        this.#blank.push(0, 0, NEVER);
        this.names.push(`the share of ${name}`, `the share of ${name} lately`);
        this.times.push(this.names.push(`the first time of ${name}`) - 1);
      }
    }
  }

  /** What a feature is about. Those of one state, event or zone go together, with its first tick. */
  describe(feature: number, features: Float32Array, since: number): string {
    const nth = Math.floor((feature - this.times[0] + TALLY - 1) / TALLY);
    if (!(nth >= 0)) return this.names[feature];
    const [name, time] = [this.#tokenNames[nth], features[this.times[nth]]];
    if (time === NEVER) return `the absence of ${name}`;
    return time < 1
      ? `${name}, first at tick ${+(since + rounded(time * this.#horizon)).toFixed(3)}`
      : name;
  }

  blank(): number[] {
    return [...this.#blank];
  }

  entryOf(observations: readonly Observation[], tokens: Tokens): FrameFeatures {
    const signals: number[] = [];
    for (const { read } of this.#signals) {
      let [count, sum, squares, least, most] = [0, 0, 0, Infinity, -Infinity];
      for (const observation of observations) {
        const value = read(observation) ?? NaN;
        if (Number.isNaN(value)) continue;
        count++;
        sum += value;
        squares += value * value;
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
      signals.push(count, sum, squares, least, most);
    }
    const middle = middleOf(observations.flatMap(({ place }) => (place ? [place] : [])));
    return { count: observations.length, tokens, signals, middle };
  }

  /** Adds, in place, a frame that came `elapsed` ticks after the start. */
  add(sums: number[], elapsed: number, { count, tokens, signals, middle }: FrameFeatures): void {
    const { gap } = this.encoding.reading;
    const wait = elapsed - sums[LATEST];
    const [brief, slow] = [exp((-1.5 * wait) / gap), exp((-8 * wait) / this.#horizon)];
    const early = exp((-1.5 * elapsed) / gap);
    sums[LATEST] = elapsed;
    sums[COUNT] += count;
    sums[RECENT_COUNT] = sums[RECENT_COUNT] * slow + count;
    for (let s = 0, at = HEAD; s < signals.length; s += 5, at += SIGNAL) {
      if (signals[s] > 0) {
        const opens = sums[at + ALL] === 0;
        if (opens || signals[s + 3] < sums[at + LEAST]) sums[at + LEAST] = signals[s + 3];
        if (opens || signals[s + 4] > sums[at + MOST]) sums[at + MOST] = signals[s + 4];
      }
      for (let k = 0; k < 3; k++) {
        const power = signals[s + k];
        sums[at + ALL + k] += power;
        sums[at + FIRST + k] += early * power;
        sums[at + LAST + k] = sums[at + LAST + k] * brief + power;
        sums[at + RECENT + k] = sums[at + RECENT + k] * slow + power;
      }
    }
    if (middle) this.#shape.add(sums, elapsed, middle);
    const time = Math.min(1, elapsed / this.#horizon);
    for (const { at, first, size, column, spread } of this.#tallied) {
      for (let t = 0; t < size; t++) sums[at + TALLY * t + 1] *= slow;
      for (let i = 0; i < count; i++)
        for (let k = 0, cell = i * this.tokeniser.width + column; k < spread; k++, cell++) {
          const [token, weight] = [tokens.ids[cell] - first, tokens.weights[cell]];
          if (weight === 0 || token >= size) continue;
          const own = at + TALLY * token;
          sums[own] += weight;
          sums[own + 1] += weight;
          if (k === 0 && sums[own + 2] === NEVER) sums[own + 2] = time;
        }
    }
  }

  /** The features `elapsed` ticks after the start, which may be later than the last sighting. */
  features(sums: readonly number[], elapsed: number): Float32Array {
    const features = new Float32Array(this.names.length);
    const { silences, reading } = this.encoding;
    const now = Math.max(sums[LATEST], silences ? Math.min(elapsed, this.#horizon) : 0);
    let f = 0;
    features[f++] = Math.min(1, now / this.#horizon);
    features[f++] = (now - sums[LATEST]) / this.#horizon;
    features[f++] = log((sums[COUNT] + 1) / (now / reading.gap + 1));
    for (let s = 0, at = HEAD; s < this.#signals.length; s++, at += SIGNAL) {
      const start = f;
      const { detailed, sided } = this.#signals[s];
      for (const window of detailed ? EVERY_WINDOW : LONG_WINDOWS) {
        const own = at + window;
        const weight = sums[own] > 1e-200 ? sums[own] : Infinity;
        const mean = sums[own + 1] / weight;
        features[f++] = mean;
        features[f++] = Math.sqrt(Math.max(0, sums[own + 2] / weight - mean * mean - 1e-12));
      }
      if (detailed) {
        features[f++] = sums[at + LEAST];
        features[f++] = sums[at + MOST];
        features[f++] = features[start + 4] - features[start + 2];
      }
      if (sided) features[f++] = Math.abs(features[start]);
    }
    this.#shape.write(sums, features, f);
    f += this.#shape.points * reading.axes.length;
    for (const { at, size } of this.#tallied)
      for (let own = at; own < at + TALLY * size; own += TALLY) {
        features[f++] = Math.sqrt(sums[own] / sums[COUNT]);
        features[f++] = Math.sqrt(sums[own + 1] / sums[RECENT_COUNT]);
        features[f++] = sums[own + 2];
      }
    return features;
  }
}

/** The words for a channel's tokens, or none if it has too many to tally. */
function tokenNames({ name, size }: Tokenizer, { reading, vocabulary }: Encoding): string[] {
  if (name === 'state') return reading.states.map((state) => `the state ${state}`);
  if (name === 'event') return reading.events.map((event) => `the event ${event}`);
  if (name === 'next state' && reading.stays)
    return vocabulary.pairs[0].slice(0, MAX_TALLIED / 2).map((pair) => {
      const count = reading.states.length + 1;
      const [from, to] = [Math.floor(pair / count), pair % count].map(
        (s) => reading.states[s] ?? 'a rare state',
      );
      return describeMove(from, to);
    });
  if (name !== 'zone') return [];
  const { centres, width } = vocabulary.spaces[0];
  return Array.from({ length: size }, (_, zone) => {
    const parts = reading.axes.map(({ centre, unit }, d) => {
      // Enough decimals to tell zones apart, in degrees of longitude as in pixels.
      const decimals = Math.ceil(1 - log(unit) / Math.LN10);
      return (centre + unit * centres[zone * width + d]).toFixed(clamp(decimals, 0, 20));
    });
    return `sightings near (${parts.join(', ')})`;
  });
}
