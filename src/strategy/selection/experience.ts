/** What selection learns from the running scores: its own team's, and those that it sees. */
import {
  brief,
  faded,
  keptOver,
  NO_EVIDENCE,
  pooled,
  type Average,
} from '../evaluation/average.js';
import type { Advice } from '../evaluation/evaluation.js';
import { headCounts } from '../evaluation/head-counts.js';
import { withObserved, type LearnedPayoffs, type ObservedPayoff } from './payoffs.js';
import type { Chances, Situation } from './situation.js';

/** What selection has learned in play so far. */
export interface Experience {
  readonly learned: LearnedPayoffs;
  /** Our score a second since our last change, and that of each rival. */
  readonly pace: Average;
  readonly paces: Readonly<Record<string, Average | undefined>>;
  /** The scores when last read. */
  readonly read: Pick<Situation, 'time' | 'score' | 'scoreboard'> | null;
}

/** The experience before the first score is read. */
export const INEXPERIENCE: Experience = { learned: {}, pace: NO_EVIDENCE, paces: {}, read: null };

/** Too faint a belief teaches nothing, and would only fill the table. */
const FAINT = 0.05;

/** `before`, with what has been scored since. A rival's score tells what its strategy is worth. */
export function experience(
  before: Experience,
  { time, score, scoreboard, strategy, rivals = {} }: Situation,
  belief: Chances,
  halfLife: number,
): Experience {
  const read = { time, score, scoreboard };
  const seconds = time - (before.read?.time ?? time);
  if (seconds <= 0) return { ...before, read };
  const kept = keptOver(seconds, halfLife);
  const observed: ObservedPayoff[] = [];
  const follow = (
    old: Average,
    gain: number,
    chances: Chances,
    cell: (believed: string) => Pick<ObservedPayoff, 'row' | 'column'>,
  ): Average => {
    if (Number.isNaN(gain)) return faded(old, kept);
    const mean = gain / seconds;
    for (const name in chances)
      if (chances[name] >= FAINT)
        observed.push({ ...cell(name), mean, weight: seconds * chances[name] });
    return pooled(faded(old, kept), { mean, weight: seconds });
  };
  const gained = (score ?? NaN) - (before.read?.score ?? NaN);
  const pace = follow(before.pace, gained, belief, (column) => ({ row: strategy, column }));
  const paces: Record<string, Average> = {};
  for (const [name, rival] of Object.entries(rivals))
    paces[name] = follow(
      before.paces[name] ?? NO_EVIDENCE,
      (scoreboard?.[name] ?? NaN) - (before.read?.scoreboard?.[name] ?? NaN),
      rival.belief,
      (row) => ({ row, column: strategy }),
    );
  return { learned: withObserved(before.learned, observed, seconds, halfLife), pace, paces, read };
}

/**
 * One policy to take over from a rival that outscores us by more than `cost` with a strategy that
 * we lack: the one that it has most of beyond us, in place of the one that we have most of beyond it.
 */
export function borrowed(
  { pace, paces }: Experience,
  { rivals = {}, policies = [], repertoire = policies, scores = {} }: Situation,
  { mine, cost, trust }: { mine: readonly string[]; cost: number; trust: number },
): Advice | undefined {
  for (const [name, { belief, policies: theirs = {} }] of Object.entries(rivals)) {
    const { mean, weight } = paces[name] ?? NO_EVIDENCE;
    const agents = Object.values(theirs);
    if (Math.min(weight, pace.weight) < trust || mean <= pace.mean + cost) continue;
    if (agents.length === 0 || mine.some((strategy) => belief[strategy] > 0.5)) continue;
    const held = headCounts(policies);
    const lack = (policy: string): number =>
      (agents.reduce((sum, chances) => sum + (chances[policy] ?? 0), 0) / agents.length) *
        policies.length -
      (held.get(policy) ?? 0);
    const worth = (policy: string): number => scores[policy]?.mean ?? 0;
    const [to] = repertoire.toSorted((a, b) => lack(b) - lack(a));
    const [from] = [...held.keys()]
      .filter((policy) => lack(policy) < -0.5)
      .sort((a, b) => worth(a) - worth(b) || lack(a) - lack(b));
    if (from === undefined || lack(to) < 0.5) continue;
    const rates = `${name} scores ${brief(mean)} a second to our ${brief(pace.mean)}`;
    return { from, to, reason: `${rates}, with more of ${to}` };
  }
  return undefined;
}
