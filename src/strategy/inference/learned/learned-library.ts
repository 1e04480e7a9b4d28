import { digest } from '../../../base/hash.js';
import type { DecisionTree } from './classifiers/extra-trees.js';
import type { Discriminant } from './classifiers/linear-discriminant.js';
import type { NoveltyThreshold } from './classifiers/novelty.js';
import type { Encoding } from './features/encoding.js';

/** What `learnMatcher` found in labelled tracks. It is plain data, of which only the names are for people. */
export interface LearnedLibrary {
  readonly version: 2;
  readonly strategies: readonly string[];
  /** For each role of each strategy, the `policy` label that its agents had, if any. */
  readonly policies: readonly (string | null)[];
  /** Each strategy's share of the matches, smoothed by Laplace's rule. */
  readonly priors: readonly number[];
  readonly encoding: Encoding;
  /** The counts of the `RoleTables`. */
  readonly counts: readonly (readonly number[])[];
  /** The weights with which those tables mix their estimates. */
  readonly mixture: readonly number[];
  /** The extremely randomised trees. */
  readonly trees: readonly DecisionTree[];
  /** A linear discriminant for each stage of a match. */
  readonly discriminants: readonly Discriminant[];
  /** The opinion pool's weight of each expert, at each stage. */
  readonly pool: readonly number[];
  /** The threshold of `unknown` at each stage. */
  readonly alarms: readonly NoveltyThreshold[];
  /** The penalty for a switch: the log likelihood that it must gain before it is believed. */
  readonly price: number;
  /** The same for a switch that joins a strategy under way. Without it, no such switch is tried. */
  readonly joining?: number;
  /** The share of each belief that is spread evenly. A library of many matches has none. */
  readonly doubt?: number;
  /** The track file's own names for its columns, by meaning, if `pincer infer --learn` was given any. */
  readonly columns?: Readonly<Record<string, string>>;
}

/** The keys of a learned library's numbers, at every depth, in the order in which they are digested. */
const KEYS =
  `policies priors encoding counts mixture trees discriminants pool alarms price joining doubt
  reading vocabulary clock progress horizon silences
  axes gap speed spans states stays events fields heading things size capacity name centre unit
  spaces pairs ladders centres width error
  used means deviations weights threshold`.split(/\s+/);

/** A digest of parts of a learned library. The order of their keys does not count, so a tool may reformat its file. */
export const digestOfLearned = (parts: object): string => digest(JSON.stringify(parts, KEYS));

/** Tells the library from others. A matcher's state bears it, since the state makes sense only to these numbers. */
export const stampOf = ({ encoding, pool }: LearnedLibrary): string =>
  digestOfLearned([encoding, pool]);
