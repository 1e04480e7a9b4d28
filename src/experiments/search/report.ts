import type { Playbook } from '../../strategy/team/playbook.js';
import { savePayoffs } from '../../strategy/inference/saved.js';
import { savePlaybook } from '../../strategy/team/saved-playbook.js';
import type { Strategy } from '../../strategy/team/strategies.js';
import { sheetOf } from '../studies/report.js';
import type { Manifest } from '../sweep/manifest.js';
import { linesOf, type ReportFile } from '../sweep/report/files.js';
import { figure, markup } from '../sweep/report/markup.js';
import { shell, table } from '../sweep/report/shell.js';
import type { Sheet } from '../sweep/report/tables.js';
import type { Measured, SearchResult } from './options.js';

export const FILES = {
  playbook: 'playbook.json',
  rivalPlaybook: 'rival-playbook.json',
  payoffs: 'payoffs.json',
  table: 'payoffs.csv',
  page: 'report.html',
};

/** The strategies that a playbook plays, the likeliest first. */
export function mixSheet({ strategies, start }: Playbook): Sheet {
  const played = (Object.entries(start) as [string, number][]).sort(([, a], [, b]) => b - a);
  return sheetOf(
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
  { value, exploitability, rounds, converged, runs, seed }: SearchResult,
  score: string,
): string[] {
  const within = ({ mean, low, high }: Measured): string =>
    `${figure(mean)} (95%: ${figure(low)} to ${figure(high)})`;
  const ending = converged
    ? 'little more was to be gained'
    : 'that was the limit, and more rounds may gain more';
  return [
    `On fresh seeds, ${score} is ${within(value)}, and the exploitability is ${within(exploitability)}.`,
    `It made ${runs} runs from the seed ${seed}, in ${rounds.length} rounds: ${ending}.`,
  ];
}

export function* searchFiles(
  found: SearchResult,
  teams: readonly string[],
  score: string,
  manifest: Manifest,
): Generator<ReportFile> {
  const { playbook, rivalPlaybook, payoffs, rounds } = found;
  const rows = Object.entries(payoffs);
  const cells = sheetOf(
    [teams[0], ...Object.keys(rows[0][1])],
    rows.map(([name, row]) => [name, ...Object.values(row)]),
  );
  const history = sheetOf(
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
<h2>What ${teams[0]} plays</h2>${table(mixSheet(playbook), FILES.playbook)}
${rivalPlaybook && markup`<h2>What ${teams[1]} plays</h2>${table(mixSheet(rivalPlaybook), FILES.rivalPlaybook)}`}
<h2>The mean of ${score}</h2>${table(cells, FILES.table)}
<h2>Rounds</h2>${table(history, 'the output of --json')}`;
  yield [FILES.page, [shell(manifest, 'search', body).text]];
}
