import { fail, inRange, suggest, trueOrFalse, whole } from '../../base/errors.js';
import { nameList } from '../../base/options.js';
import type { Commands, Model } from '../../streams/run/model.js';
import { TEAM_PARAM } from '../../streams/run/team-params.js';
import type { TeamOutline } from '../../strategy/team/team.js';
import { inStudyLab, type Loose } from '../studies/runs.js';
import { isDerived } from '../sweep/derived.js';
import { checkMetric, Design } from '../sweep/design.js';
import type { Opening } from '../sweep/lab.js';
import { planOf } from '../sweep/options.js';
import { doubleOracle } from './double-oracle.js';
import { Matches } from './matches.js';
import type { SearchOptions, SearchResult } from './options.js';
import { FILES, searchFiles } from './report.js';

const KIND = {
  name: 'search',
  keys: 'team score minimise rival weights rounds candidates runs tolerance'.split(' '),
  files: Object.values(FILES),
};

/**
 * Invents strategies for a team. It and its rival take turns to find best replies to each other's
 * mixed strategy, among line-ups and weights, until little is to be gained.
 *
 * @example const { playbook } = await search('paintball', { team: 'blue', score: 'won' });
 */
export function search<P, M extends string, C extends Commands>(
  model: string | URL | Model<P, M, C>,
  options: SearchOptions<Loose<P>>,
): Promise<SearchResult> {
  return runSearch(model, options);
}

/** `complete` gives the options that cannot be read from text until the model's parameters are known. */
export const runSearch = (
  model: unknown,
  options: SearchOptions,
  complete?: (model: Model) => Partial<SearchOptions>,
): Promise<SearchResult> =>
  inStudyLab(model, options, KIND, (opening) =>
    conduct(opening, { ...options, ...complete?.(opening.model) }),
  );

async function conduct(opening: Opening, options: SearchOptions): Promise<SearchResult> {
  const { model } = opening;
  const { params, seed, ticks, score, minimise = false, weights, tolerance } = options;
  const rounds = whole(options.rounds ?? 10, 'The number of rounds', 0, 200);
  const candidates = whole(options.candidates ?? 80, 'The number of candidates', 4, 10_000);
  const runs = whole(options.runs ?? 32, 'The number of runs', 1, 10_000);
  if (tolerance !== undefined) inRange(tolerance, 'The tolerance', 0);
  const sign = trueOrFalse(minimise, '"minimise" of search()') ? -1 : 1;

  const plan = planOf({ params, seed, ticks }, { seed: opening.seed });
  const { job } = new Design(model, plan).at(0);
  const {
    metrics = [],
    teams: all,
    error = 'It takes too long.',
  } = (await opening.outline({ ...job, withTeams: true })) ?? {};
  if (!all) fail(`Model "${model.name}" does not get through its first tick. ${error}`);
  const teams = searchersAmong(all, model, options);
  if (typeof score !== 'string')
    fail(`Name the metric that says how well the team did, as "score". ${suggest('', metrics)}`);
  const derived = isDerived(score, metrics);
  if (!derived) checkMetric(model, score, metrics, ' to score by');
  if (weights !== undefined) nameList(weights, '"weights" of search()');

  const names = teams.map(({ name }) => name);
  const settings = { weights, rounds, candidates, runs, tolerance };
  const design = new Design(model, { ...plan, ...(derived && { metrics: { [score]: score } }) });
  const analysis = { command: KIND.name, teams: names, score, minimise, ...settings };
  const lab = await opening.begin(design, { analysis });
  const matches = new Matches(lab, design, names, score, sign);
  const found = await doubleOracle(matches, teams, { ...settings, seed: plan.seed });
  if (matches.cutOff > 0)
    lab.notice(
      `${matches.cutOff} of ${found.runs} runs were cut off at tick ${ticks}, and count as they stood then.`,
    );
  const folder = await lab.finish();
  folder?.study.write(searchFiles(found, names, score, folder.manifest));
  return found;
}

/** The team, and then its rival if that searches too. */
function searchersAmong(
  all: readonly TeamOutline[],
  model: Model,
  { team, rival, params = {} }: SearchOptions,
): TeamOutline[] {
  const names = all.map(({ name }) => name);
  const isSet = (name: string): boolean => params[TEAM_PARAM + name] !== undefined;
  const find = (name: string): TeamOutline => {
    if (isSet(name))
      fail(`Team "${name}" is to search, so leave out the parameter "${TEAM_PARAM}${name}".`);
    return (
      all[names.indexOf(name)] ??
      fail(
        `Model "${model.name}" has no team "${name}" in its stages. ${suggest(String(name), names)}`,
      )
    );
  };
  if (team === undefined) fail(`Name the team to find strategies for. ${suggest('', names)}`);
  const own = find(team);
  if (rival === team) fail(`Team "${team}" cannot be its own rival. Name another team.`);
  const others =
    rival === undefined
      ? names.filter((name) => name !== team && !isSet(name))
      : rival === false
        ? []
        : [rival];
  if (others.length > 1)
    fail(`Say which team is the rival, or that none is: ${others.join(', ')}.`);
  return [own, ...others.map(find)];
}
