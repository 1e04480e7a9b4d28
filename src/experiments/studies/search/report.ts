import type { Playbook } from '../../../strategy/playbook.js';
import { savePlaybook } from '../../../strategy/saved-playbook.js';
import { savePayoffs } from '../../../strategy/selection/saved-payoffs.js';
import type { Strategy } from '../../../strategy/strategies.js';
import type { ReportFile } from '../../report/gallery.js';
import { figure, markup } from '../../report/markup.js';
import { studyPage } from '../../report/page.js';
import { linesOf, table, tableOf, type ReportTable } from '../../report/table.js';
import type { Manifest } from '../../sweep/folder/manifest.js';
import { payoffRange } from './equilibrium.js';
import type { Measured, SearchResult } from './options.js';

export const FILES = {
  playbook: 'playbook.json',
  rivalPlaybook: 'rival-playbook.json',
  payoffs: 'payoffs.json',
  table: 'payoffs.csv',
  page: 'report.html',
};

/** The strategies that a playbook plays, the likeliest first. */
export function mixTable({ strategies, start }: Playbook): ReportTable {
  const played = (Object.entries(start) as [string, number][]).sort(([, a], [, b]) => b - a);
  return tableOf(
    ['strategy', 'chance', 'policies', 'weights'],
    played.map(([name, chance]) => [name, chance, ...inWords(strategies[name])]),
  );
}

function inWords({ policies, shares, weights = {} }: Strategy): string[] {
  const pairs = (amounts: object): string =>
    Object.entries(amounts)
      .map(([name, amount]) => `${name} ${figure(amount as number)}`)
      .join(', ');
  return [shares ? pairs(shares) : policies.join('+'), pairs(weights)];
}

/** What a search found, in sentences. */
export function verdict(
  { payoffs, value, exploitability, rounds, converged, runs, seed }: SearchResult,
  score: string,
): string[] {
  // The linear programme leaves an error near 1e-10, which is no part of the result.
  const [low, high] = payoffRange(Object.values(payoffs).map((row) => Object.values(row)));
  const tidy = (amount: number): string =>
    figure(Math.abs(amount) < 1e-8 * (high - low) ? 0 : amount);
  const within = (measured: Measured): string =>
    `${tidy(measured.mean)} (95%: ${tidy(measured.low)} to ${tidy(measured.high)})`;
  const { length } = rounds;
  return [
    `On fresh seeds, ${score} is ${within(value)}, and the exploitability is ${within(exploitability)}.`,
    `It made ${runs} runs from the seed ${seed}, in ${length} ${length === 1 ? 'round' : 'rounds'}.`,
    converged
      ? 'The search converged: it could find little more to gain.'
      : 'The search has not converged, so there may be better strategies. Raise "rounds", or if that does not help, ' +
        '"runs". In the same folder, the runs so far are not made again.',
  ];
}

/** The playbooks, payoffs and page of a search. */
export function* searchFiles(
  found: SearchResult,
  teams: readonly string[],
  score: string,
  manifest: Manifest,
): Generator<ReportFile> {
  const { playbook, rivalPlaybook, payoffs, rounds } = found;
  const rows = Object.entries(payoffs);
  const cells = tableOf(
    [teams[0], ...Object.keys(rows[0][1])],
    rows.map(([name, row]) => [name, ...Object.values(row)]),
  );
  const history = tableOf(
    ['round', score, ...teams.flatMap((team) => [`reply of ${team}`, 'gain'])],
    rounds.map(({ round, value, replies }) => [
      round,
      value,
      ...teams.flatMap((team) => [replies[team].strategy, replies[team].gain]),
    ]),
  );
  yield [FILES.playbook, [savePlaybook(playbook)]];
  if (rivalPlaybook) yield [FILES.rivalPlaybook, [savePlaybook(rivalPlaybook)]];
  yield [FILES.payoffs, [savePayoffs(payoffs)]];
  yield [FILES.table, linesOf(cells)];
  const body = markup`<p>${verdict(found, score).join(' ')}</p>
<h2>What ${teams[0]} plays</h2>${table(mixTable(playbook), FILES.playbook)}
${rivalPlaybook && markup`<h2>What ${teams[1]} plays</h2>${table(mixTable(rivalPlaybook), FILES.rivalPlaybook)}`}
<h2>The mean of ${score}</h2>${table(cells, FILES.table)}
<h2>Rounds</h2>${table(history, 'the output of --json')}`;
  yield [FILES.page, [studyPage(manifest, 'search', body).text]];
}
