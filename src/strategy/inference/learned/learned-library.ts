import type { Tree } from './classifiers/extra-trees.js';
import type { Discriminant } from './classifiers/linear-discriminant.js';
import type { NoveltyThreshold } from './classifiers/novelty.js';
import type { Encoding } from './features/encoding.js';

/** What `learnMatcher` found in labelled tracks. It is plain data, of which only the names are for people. */
export interface LearnedLibrary {
  readonly version: 2;
  readonly strategies: readonly string[];
  /** For each role of each strategy, the `policy` label that its agents had, if any. */
  readonly policies: readonly (string | null)[];
  readonly priors: readonly number[];
  readonly encoding: Encoding;
  readonly counts: readonly (readonly number[])[];
  readonly mixture: readonly number[];
  readonly trees: readonly Tree[];
  readonly discriminants: readonly Discriminant[];
  readonly pool: readonly number[];
  readonly alarms: readonly NoveltyThreshold[];
  /** The evidence that a switch must gain before it is believed. */
  readonly price: number;
  /** The share of each belief that is spread evenly. A library of many matches has none. */
  readonly doubt?: number;
}
