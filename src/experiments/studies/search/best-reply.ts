/** The oracle: an evolutionary search in which candidates race by successive halving. */
import { groups } from '../../../base/groups.js';
import { average, sum } from '../../../base/lists.js';
import type { Random } from '../../../base/random.js';
import { lineupOf, type Strategy } from '../../../strategy/strategies.js';
import { pairing, type Matches, type Side } from './matches.js';
import type { StrategySpace } from './strategy-space.js';
import type { PayoffEntry } from './table.js';

export interface ReplySearch {
  readonly side: Side;
  readonly space: StrategySpace;
  /** The side's strategies so far, which race too. */
  readonly known: readonly PayoffEntry[];
  readonly opponents: readonly PayoffEntry[];
  readonly mix: readonly number[];
  readonly candidates: number;
  readonly runs: number;
  /** The label from which the seeds of its runs are derived. */
  readonly label: string;
  readonly random: Random;
}

interface Candidate {
  readonly entry: PayoffEntry;
  readonly payoffs: number[];
  mean: number;
}

const GENERATIONS = 3;
/** How many of the best breed the next generation. */
const PARENTS = 4;
/** A small space runs out of new strategies, which shows after this many draws for each. */
const ATTEMPTS = 10;

/** The best strategy that is found against a mix: one of `known`, or a new entry with no name. */
export async function bestReply(matches: Matches, search: ReplySearch): Promise<PayoffEntry> {
  const { side, space, known, opponents, mix, candidates, runs, label, random } = search;
  const seen = new Set(known.map(({ strategy }) => space.keyOf(strategy as Strategy)));
  const invent = (count: number, make: () => Strategy): PayoffEntry[] => {
    const made: PayoffEntry[] = [];
    for (let i = 0; i < ATTEMPTS * count && made.length < count; i++) {
      const strategy = make();
      const key = space.keyOf(strategy);
      if (!seen.has(key)) made.push({ name: '', strategy, assignment: strategy });
      seen.add(key);
    }
    return made;
  };
  const childOf = (parents: readonly PayoffEntry[]): Strategy =>
    space.mutate(random.pick(parents)?.strategy as Strategy, random);

  // Where the sides are alike, what one has found is a good guess for the other.
  const theirs = opponents.flatMap(({ strategy }, i) =>
    strategy && mix[i] > 0 && space.allows(strategy) ? strategy : [],
  );
  const borrowed = theirs.flatMap((strategy) => invent(1, () => strategy));

  // Every candidate meets the same opponents on the same seeds.
  const support = [...mix.keys()].filter((opponent) => mix[opponent] > 0);
  const met = opponentsInTurn(mix, support, 4 * runs);
  const meanOf = (payoffs: readonly number[]): number => {
    const strata = groups(payoffs.keys(), (run) => met[run]);
    return sum(strata.map((all) => mix[met[all[0]]] * average(all.map((run) => payoffs[run]))));
  };
  const race = async (field: Candidate[], length: number, keep: number): Promise<Candidate[]> => {
    const end = Math.max(support.length, Math.ceil(length));
    const lacking = field.flatMap(({ entry, payoffs }) =>
      met.slice(payoffs.length, end).map((opponent, i) => ({
        payoffs,
        pairing: pairing(side, entry.assignment, opponents[opponent].assignment),
        label,
        replication: payoffs.length + i,
      })),
    );
    const results = await matches.play(lacking);
    lacking.forEach(({ payoffs }, i) => payoffs.push(side === 0 ? results[i] : -results[i]));
    for (const candidate of field) candidate.mean = meanOf(candidate.payoffs);
    return field.toSorted((a, b) => b.mean - a.mean).slice(0, Math.ceil(keep));
  };
  const enter = (entry: PayoffEntry): Candidate => ({ entry, payoffs: [], mean: 0 });

  let leaders: Candidate[] = [];
  for (let generation = 0; generation < GENERATIONS; generation++) {
    const count = Math.ceil(candidates / (generation === 0 ? 2 : 2 * (GENERATIONS - 1)));
    const parents = leaders.map(({ entry }) => entry);
    const entries =
      generation === 0
        ? [
            ...known,
            ...borrowed,
            ...invent(count, () => (random.chance(0.5) ? space.draw(random) : childOf(known))),
          ]
        : invent(count, () => childOf(parents));
    const promising = await race(
      entries.map(enter),
      runs / 4,
      Math.max(PARENTS, entries.length / 4),
    );
    leaders = await race([...leaders, ...promising], runs, PARENTS);
  }
  const finalists = await race(leaders, 2 * runs, 2);
  const [winner] = await race(finalists, 4 * runs, 1);
  return winner.entry;
}

/**
 * The opponent of each run. All that the mix plays come first, since a candidate that dropped out
 * before it met one of them could be the best reply. The rest bring them into the mix's proportions.
 */
function opponentsInTurn(mix: readonly number[], support: number[], runs: number): number[] {
  const shares = Object.fromEntries(mix.entries());
  const dealt = lineupOf({ policies: Object.keys(shares), shares }, runs).map(Number);
  return [...support, ...dealt.filter((opponent, run) => dealt.indexOf(opponent) < run)];
}
