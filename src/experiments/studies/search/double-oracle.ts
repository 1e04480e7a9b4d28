/** The double oracle of McMahan, Gordon and Blum (2003), with payoffs that come from simulation. */
import { Random } from '../../../base/random.js';
import type { Playbook } from '../../../strategy/playbook.js';
import type { TeamOutline } from '../../../strategy/team/team.js';
import { bestReply } from './best-reply.js';
import { payoffRange, type Equilibrium } from './equilibrium.js';
import { pairing, type Matches, type Side } from './matches.js';
import { measure, type Term } from './measure.js';
import type { SearchOptions, SearchResult, SearchRound } from './options.js';
import { StrategySpace } from './strategy-space.js';
import { EmpiricalGame, type PayoffEntry } from './table.js';

export type OracleSettings = Required<Pick<SearchOptions, 'rounds' | 'candidates' | 'runs'>> &
  Pick<SearchOptions, 'weights' | 'tolerance'> & { readonly seed: string };

/** The column of a search in which the rest of the model plays as it is written. */
const WRITTEN: PayoffEntry = { name: 'as written' };
/** An oracle can miss, so the search ends only after this many rounds in a row with little gain. */
const QUIET_ROUNDS = 2;
/** The final figures get this many times the runs of a cell. */
const FINAL_RUNS = 32;

export async function doubleOracle(
  matches: Matches,
  teams: readonly TeamOutline[],
  { weights, rounds: most, candidates, runs, tolerance, seed }: OracleSettings,
): Promise<SearchResult> {
  const sides = [...teams.keys()] as Side[];
  const spaces = teams.map((team) => new StrategySpace(team, weights));
  const [rows, columns = [WRITTEN]] = teams.map(({ strategies }) =>
    Object.entries(strategies).map(([name, strategy]): PayoffEntry => ({
      name,
      strategy,
      assignment: name,
    })),
  );
  const table = new EmpiricalGame([rows, columns], matches, runs);
  const { entries } = table;
  const repliesTo = async ({ mixes }: Equilibrium, stage: string): Promise<PayoffEntry[]> => {
    const replies: PayoffEntry[] = [];
    for (const side of sides) {
      const label = `${stage}-${side}`;
      const own = { side, space: spaces[side], known: entries[side] };
      const other = { opponents: entries[1 - side], mix: mixes[1 - side] };
      const effort = { candidates, runs, label, random: new Random(seed, label) };
      replies.push(await bestReply(matches, { ...own, ...other, ...effort }));
    }
    return replies;
  };

  const isSlight = (gain: number): boolean => {
    const [low, high] = payoffRange(table.means);
    return gain <= (tolerance ?? 0.02 * (high - low));
  };

  const rounds: SearchRound[] = [];
  let solved = await table.solve();
  let quiet = 0;
  for (let round = 1; round <= most && quiet < QUIET_ROUNDS; round++) {
    const { mixes, value } = solved;
    const found = await repliesTo(solved, `round${round}`);
    const places = found.map((reply, side) => admit(entries[side], reply));
    solved = await table.solve();
    const gains = sides.map(
      (side) => (table.against(side, places[side], mixes[1 - side]) - value) * (1 - 2 * side),
    );
    quiet = gains.every(isSlight) ? quiet + 1 : 0;
    const replies = sides.map((side) => {
      const reply = { strategy: entries[side][places[side]].name, gain: gains[side] };
      return [teams[side].name, reply] as const;
    });
    rounds.push({ round, value: matches.sign * value, replies: Object.fromEntries(replies) });
  }

  const { mixes } = solved;
  const against = (side: Side, { assignment }: PayoffEntry, factor: number): Term[] =>
    entries[1 - side].map((other, i) => [
      pairing(side, assignment, other.assignment),
      factor * mixes[1 - side][i],
    ]);
  const mixed = (factor: number): Term[] =>
    rows.flatMap((row, i) => against(0, row, factor * mixes[0][i]));
  // Between two sides, the value of the mixes drops out of the sum of their gains.
  const [ours, theirs] = await repliesTo(solved, 'final');
  const gains = theirs
    ? [...against(0, ours, 0.5), ...against(1, theirs, -0.5)]
    : [...against(0, ours, 1), ...mixed(-1)];
  const exploitability = await measure(matches, gains, 2 * FINAL_RUNS * runs, 'gain');
  const value = await measure(matches, mixed(matches.sign), FINAL_RUNS * runs, 'value');
  const scores = table.means.map((row) =>
    named(
      columns,
      row.map((payoff) => matches.sign * payoff),
    ),
  );
  return {
    playbook: playbookOf(rows, mixes[0]),
    ...(theirs && { rivalPlaybook: playbookOf(columns, mixes[1]) }),
    payoffs: named(rows, scores),
    value,
    exploitability,
    rounds,
    converged: quiet === QUIET_ROUNDS && isSlight(exploitability.low),
    runs: matches.played,
    seed,
  };
}

/** The place of `reply` among `entries`, to which it is added under a free name if it is new. */
function admit(entries: PayoffEntry[], reply: PayoffEntry): number {
  if (entries.includes(reply)) return entries.indexOf(reply);
  let serial = 1;
  while (entries.some(({ name }) => name === `found-${serial}`)) serial++;
  return entries.push({ ...reply, name: `found-${serial}` }) - 1;
}

const named = <T>(entries: readonly PayoffEntry[], values: readonly T[]): Record<string, T> =>
  Object.fromEntries(entries.map(({ name }, i) => [name, values[i]]));

const playbookOf = (entries: readonly PayoffEntry[], mix: readonly number[]): Playbook => ({
  strategies: named(
    entries,
    entries.map(({ strategy }) => strategy),
  ) as Playbook['strategies'],
  start: Object.fromEntries(Object.entries(named(entries, mix)).filter(([, chance]) => chance > 0)),
});
