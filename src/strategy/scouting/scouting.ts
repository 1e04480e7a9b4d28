import type { OperatorFunction } from 'rxjs';
import { finite } from '../../base/finite.js';
import { average } from '../../base/lists.js';
import { checkOptions, oneName } from '../../base/options.js';
import { Random } from '../../base/random.js';
import { map } from '../../streams/operators/rx/map.js';
import { UNKNOWN } from '../inference/belief.js';
import { checkMapping, MAPPINGS, type Library } from '../inference/library/library.js';
import type { StateMapping } from '../inference/library/state-mapping.js';
import { bayesFilter } from '../inference/matchers/bayes-filter.js';
import { inferStrategy } from '../inference/operators.js';
import type { Frame } from '../inference/sighting.js';
import type { Decision } from '../selection/decision.js';
import type { LearnedPayoffs } from '../selection/payoffs.js';
import { select } from '../selection/selection.js';
import type { Rival, Situation } from '../selection/situation.js';
import type { TeamView } from '../team/team-state.js';
import { StrategyFinder } from './find-strategies.js';
import { notesOf, stepsIn } from './notes.js';
import { libraryFrom, payoffsFrom, PRIOR_WEIGHT, type ScoutedMatch } from './report.js';

/** Whom `scouting()` learns, and how it maps sightings to states. */
export interface ScoutingOptions extends StateMapping {
  /** The team to learn. A team that watches only one need not name it. */
  rival?: string;
}

/** All that scouting has learned, as plain data. */
export interface ScoutingRecord {
  /** How many matches it has seen, and how many it had seen when it last learned its library. */
  readonly played: number;
  readonly revised: number;
  readonly library: Library | null;
  readonly matches: readonly ScoutedMatch[];
}

/** Older matches are forgotten, which bounds the work and follows a rival that changes. */
const MAX_MATCHES = 300;
/** The library is learned again when the matches have grown by this share. */
const GROWTH = 0.15;
/** A reply is taken to be this many standard errors better than it seems. */
const OPTIMISM = 0.4;
/** The cost of a switch, as a share of the results' range. It keeps a team from leaving its start on a guess. */
const SWITCH_COST = 0.15;

/**
 * Learns an opponent over a series of matches, from no library and no payoffs. It reads only what
 * the team's members reported, and the results.
 *
 * @example
 * let scout = scouting();
 * const blue = team('blue', { members, strategies, inference: { red: scout.inference }, selection: scout.selection });
 * scout = scout.after(snapshots.map((snapshot) => blue.get(snapshot)), result);
 */
export const scouting = (options: ScoutingOptions = {}): Scouting =>
  new Scouting({ played: 0, revised: 0, library: null, matches: [] }, options);

/** What is known of one rival after some matches, with the engines for the next. `scouting()` makes the first. */
export class Scouting {
  /** The rival's policies and strategies, once it has been seen to move. */
  readonly library: Library | undefined;
  /** The mean result of our strategies against its strategies. A weight is in matches. */
  readonly payoffs: LearnedPayoffs;
  /** The inference engine for the next match. */
  readonly inference: OperatorFunction<Frame, Rival>;
  /** The selection engine for the next match. It tries out replies of which little is known. */
  readonly selection: OperatorFunction<Situation, Decision>;

  /** @internal */
  constructor(
    /** @internal */
    readonly record: ScoutingRecord,
    /** @internal */
    readonly options: ScoutingOptions,
  ) {
    const unchecked = {
      stateOf: undefined,
      places: undefined,
      cell: undefined,
      sectors: undefined,
    };
    checkMapping(checkOptions(options, 'scouting()', { rival: oneName, ...unchecked }));
    const mapping = MAPPINGS.flatMap((key) => (options[key] ? [[key, options[key]] as const] : []));
    this.library = record.library
      ? { ...record.library, ...Object.fromEntries(mapping) }
      : undefined;
    this.payoffs = payoffsFrom(record.matches);
    this.inference = this.library
      ? inferStrategy(bayesFilter(this.library, { segments: 3, window: 10 }))
      : map(() => ({ belief: { [UNKNOWN]: 1 } }));
    this.selection = upperConfidenceSelection(
      this.payoffs,
      record.matches.map(({ result }) => result),
    );
  }

  /** How many matches it has learned from. */
  get matches(): number {
    return this.record.played;
  }

  /**
   * What is known after one more match. `views` holds the team's `get(snapshot)` of each tick, and
   * `result` is higher for a better match. This one is left as it was.
   */
  after(views: Iterable<TeamView | undefined>, result: number): Scouting {
    const { library, revised } = this.record;
    const played = this.record.played + 1;
    const before = this.record.matches.slice(1 - MAX_MATCHES);
    const match = {
      result: finite(result, 'The result of a match'),
      notes: notesOf(views, this.options, this.options.rival),
    };
    const all = [...before, match];
    const steps = all.map(stepsIn);
    const labelled = (labels: readonly (readonly number[])[]): ScoutedMatch[] =>
      all.map((notes, m) => ({ ...notes, theirs: labels[m] }));
    if (!steps.some((own) => own.some(({ length }) => length > 0))) {
      const matches = labelled(steps.map((own) => own.map(() => 0)));
      return new Scouting({ played, revised, library, matches }, this.options);
    }
    const finder = new StrategyFinder(steps);
    if (library && played - revised < GROWTH * before.length) {
      const known = before.map(({ theirs }) => theirs);
      const matches = labelled([...known, finder.label(known)]);
      return new Scouting({ played, revised, library, matches }, this.options);
    }
    const matches = labelled(finder.find(new Random(played, 'scouting')));
    return new Scouting(
      { played, revised: played, library: libraryFrom(matches), matches },
      this.options,
    );
  }
}

/** Selection by upper confidence bounds, which tries a reply until it has proved to be no better. */
function upperConfidenceSelection(
  payoffs: LearnedPayoffs,
  results: number[],
): OperatorFunction<Situation, Decision> {
  const range = results.length > 0 ? Math.max(...results) - Math.min(...results) || 1 : 1;
  const usual = { mean: results.length > 0 ? average(results) : 0, weight: 0 };
  return select({
    every: 0,
    switchCost: SWITCH_COST * range,
    payoffs: (ours, theirs) => {
      const { mean, weight } = payoffs[ours]?.[theirs] ?? usual;
      return mean + (OPTIMISM * range) / 2 / Math.sqrt(weight + PRIOR_WEIGHT);
    },
  });
}
