/** A library and a table of payoffs, from matches whose steps have been labelled with strategies. */
import { groupBy, groups } from '../../base/groups.js';
import { average, sum } from '../../base/lists.js';
import { mapValues } from '../../base/map-values.js';
import type { Average } from '../evaluation/average.js';
import { learnLibrary } from '../inference/estimation/learn-library.js';
import type { Library } from '../inference/library/library.js';
import type { LearnedPayoffs } from '../selection/payoffs.js';
import type { MatchNotes } from './notes.js';

/** A match, with the number of the rival's strategy at each of its notes. */
export interface ScoutedMatch extends MatchNotes {
  readonly theirs: readonly number[];
}

const strategyName = (label: number): string => `strategy${label + 1}`;

/** Each strategy gets one table, of how any member moves under it. */
export function libraryFrom(matches: readonly ScoutedMatch[]): Library {
  const rows = matches.flatMap(({ notes, theirs }, match) =>
    notes.flatMap(({ tick, seen }, t) =>
      Object.entries(seen).map(([agent, state]) => ({
        match,
        tick,
        agent,
        state,
        strategy: strategyName(theirs[t]),
        policy: strategyName(theirs[t]),
      })),
    ),
  );
  const spells = matches.flatMap(({ theirs }) => theirs.filter((k, t) => k !== theirs[t - 1]));
  const ticks = matches.reduce(
    (total, { notes }) => total + (notes.at(-1)?.tick ?? 0) - (notes.at(0)?.tick ?? 0),
    0,
  );
  const switches = spells.length - matches.filter(({ notes }) => notes.length > 0).length;
  const learned = learnLibrary(rows, {
    noise: 0.02,
    switchProbability: Math.min(0.5, (switches + 1) / (ticks + 1)),
    priors: Object.fromEntries(
      [...groupBy(spells, strategyName)].map(([name, { length }]) => [name, length]),
    ),
  });
  return {
    ...learned,
    strategies: mapValues(learned.policies, (_, name) => ({ shares: { [name]: 1 } })),
  };
}

/** The matches' worth of belief that a pair of strategies gets the usual result. */
export const PRIOR_WEIGHT = 0.5;

/**
 * Both sides may switch, so a result is taken as the mean of the payoffs of the pairs that met, by how
 * long they met. That is ridge regression, solved by coordinate descent.
 */
export function payoffsFrom(matches: readonly ScoutedMatch[]): LearnedPayoffs {
  const usual = average(matches.map(({ result }) => result));
  const errors = matches.map(({ result }) => result - usual);
  const meetings = matches.flatMap(({ notes, theirs }, match) =>
    groups(notes.keys(), (t) => `${notes[t].ours}\0${theirs[t]}`).map(([t, ...more]) => ({
      match,
      row: notes[t].ours,
      column: strategyName(theirs[t]),
      share: (1 + more.length) / notes.length,
    })),
  );
  const cells = groups(meetings, ({ row, column }) => `${row}\0${column}`).map((met) => ({
    met,
    mean: usual,
    weight: sum(met.map(({ share }) => share * share)),
  }));
  for (let sweep = 0; sweep < 20; sweep++)
    for (const cell of cells) {
      const pull = sum(cell.met.map(({ match, share }) => share * errors[match]));
      const change = (pull + PRIOR_WEIGHT * (usual - cell.mean)) / (cell.weight + PRIOR_WEIGHT);
      cell.mean += change;
      for (const { match, share } of cell.met) errors[match] -= share * change;
    }
  const table: Record<string, Record<string, Average>> = {};
  for (const { met, mean, weight } of cells)
    (table[met[0].row] ??= {})[met[0].column] = { mean, weight };
  return table;
}
