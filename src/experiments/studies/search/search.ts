import { fail, inRange, suggest, trueOrFalse, whole } from '../../../base/errors.js';
import { nameList } from '../../../base/options.js';
import type { TeamOutline } from '../../../strategy/team/team.js';
import type { Commands, Model } from '../../../streams/run/model.js';
import { TEAM_PARAM } from '../../../streams/run/team-params.js';
import { isDerived } from '../../sweep/job/derived.js';
import { checkMetric, Design } from '../../sweep/plan/design.js';
import { planOf } from '../../sweep/plan/plan.js';
import type { LoadedModel } from '../../sweep/runner.js';
import { withStudyModel, type ParamsOf } from '../shared/runs.js';
import { doubleOracle } from './double-oracle.js';
import { Matches } from './matches.js';
import type { SearchOptions, SearchResult } from './options.js';
import { FILES, searchFiles } from './report.js';

const KIND = {
  name: 'search',
  checks: {
    team: undefined,
    score: undefined,
    minimise: trueOrFalse,
    rival: undefined,
    weights: nameList,
    rounds: (rounds: number) => whole(rounds, 'The number of rounds', 0, 200),
    candidates: (count: number) => whole(count, 'The number of candidates', 4, 10_000),
    runs: (runs: number) => whole(runs, 'The number of runs', 1, 10_000),
    tolerance: (gain: number) => inRange(gain, 'The tolerance', 0),
  },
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
  options: SearchOptions<ParamsOf<P>>,
): Promise<SearchResult> {
  return runSearch(model, options);
}

/** `complete` gives the options that cannot be read from text until the model's parameters are known. */
export const runSearch = (
  model: unknown,
  options: SearchOptions,
  complete?: (model: Model) => Partial<SearchOptions>,
): Promise<SearchResult> =>
  withStudyModel(model, options, KIND, (loaded) =>
    searchWith(loaded, { ...options, ...complete?.(loaded.model) }),
  );

async function searchWith(loaded: LoadedModel, options: SearchOptions): Promise<SearchResult> {
  const { model } = loaded;
  const { params, seed, ticks, score, minimise = false, weights, tolerance } = options;
  const { rounds = 10, candidates = 80, runs = 32 } = options;
  const sign = minimise ? -1 : 1;

  const plan = planOf({ params, seed, ticks }, { seed: loaded.seed });
  const { job } = new Design(model, plan).at(0);
  const {
    metrics = [],
    teams: all,
    error = 'It takes too long.',
  } = (await loaded.outline({ ...job, withTeams: true })) ?? {};
  if (!all) fail(`Model "${model.name}" does not get through its first tick. ${error}`);
  const teams = searchersAmong(all, model, options);
  if (typeof score !== 'string')
    fail(`Name the metric that says how well the team did, as "score". ${suggest('', metrics)}`);
  const derived = isDerived(score, metrics);
  if (!derived) checkMetric(model, score, metrics, ' to score by');

  const names = teams.map(({ name }) => name);
  const settings = { weights, rounds, candidates, runs, tolerance };
  const design = new Design(model, { ...plan, ...(derived && { metrics: { [score]: score } }) });
  const analysis = { command: KIND.name, teams: names, score, minimise, ...settings };
  const runner = await loaded.begin(design, { analysis });
  const matches = new Matches(runner, design, names, score, sign);
  const found = await doubleOracle(matches, teams, { ...settings, seed: plan.seed });
  if (matches.cutOff > 0)
    runner.notice(
      `${matches.cutOff} of ${found.runs} runs were cut off at tick ${ticks}, and count as they stood then.`,
    );
  const stored = await runner.finish();
  stored?.folder.write(searchFiles(found, names, score, stored.manifest));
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
