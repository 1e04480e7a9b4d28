import { fail, suggest, whole } from '../../base/errors.js';
import { callable, checkOptions } from '../../base/options.js';
import type { Commands, Model } from '../../streams/run/model.js';
import { run } from '../../streams/run/run.js';
import { TEAM_PARAM, teamsOf } from '../../streams/run/team-params.js';
import type { AgentData } from '../../world/agent.js';
import type { Kind } from '../../world/kind.js';
import { learnLibrary, type LibrarySettings } from '../inference/estimation/learn-library.js';
import { library, type Library } from '../inference/library/library.js';
import type { LabelledRow, Sighting } from '../inference/sighting.js';
import type { WrittenStrategy } from '../strategies.js';
import type { Team } from './team.js';

/** What `libraryOf()` watches, and for how long. */
export interface LibraryOfOptions<F, P> extends LibrarySettings<Sighting> {
  /** The team whose policies are to be watched, or its name. */
  team: Team | string;
  /** The kind of its members. */
  members: Kind<F>;
  /** What a rival would report of a member: a `state`, a `position` or a `heading`. */
  sighting: (member: AgentData<F>) => Omit<Sighting, 'agent'>;
  /** The model's parameters in every run. By default, its own. */
  params?: Partial<P>;
  /** How many runs to watch of each strategy. Default 10. */
  runs?: number;
  /** The most ticks of each. Default 100. */
  ticks?: number;
  /** What the seeds of the runs are made from. Default `library`. */
  seed?: string | number;
}

/** The most members that are watched in one run. More would only repeat what they show. */
const WATCHED = 100;

/**
 * The library that recognises a team. It plays each of the team's strategies in `model`, and learns
 * each policy's table from what its holders do. Any other option goes into the library.
 *
 * @example libraryOf(drill, { team: red, members: player, sighting: ({ post }) => ({ state: post }) })
 */
export function libraryOf<F, P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  options: LibraryOfOptions<F, NoInfer<P>>,
): Library {
  const { team: given, members, sighting, params, ...rest } = options;
  const { runs = 10, ticks = 100, seed = 'library', ...settings } = rest;
  // The other options go into the library, which checks them.
  checkOptions({ sighting: sighting ?? null, runs, ticks }, 'libraryOf()', {
    sighting: callable,
    runs: (value, what) => whole(value, what, 1),
    ticks: (value, what) => whole(value, what, 2),
  });
  const name = typeof given === 'string' ? given : given?.name;
  const teams = teamsOf<Team>(model.build(model.resolve(params), String(seed)).stages);
  const names = teams.map((team) => team.name);
  const team =
    teams[names.indexOf(name)] ??
    fail(`Model "${model.name}" has no team "${name}". ${suggest(String(name), names)}`);

  const rows: LabelledRow[] = [];
  const held = new Set<string>();
  const watch = (strategy: WrittenStrategy, label: string): void => {
    for (let i = 0; i < runs; i++) {
      const match = `${seed} ${label} ${i}`;
      const assigned = { ...params, [TEAM_PARAM + name]: strategy } as Partial<P>;
      const running = run(model, { seed: match, params: assigned, ticks });
      while (!running.done) {
        const world = running.step();
        const { members: ids = [], policies = [] } = team.get(world) ?? {};
        ids.slice(0, WATCHED).forEach((agent, role) => {
          const member = typeof agent === 'number' && world.find(members, agent);
          if (!member) return;
          held.add(policies[role]);
          rows.push({
            ...sighting(member),
            agent,
            match,
            tick: world.tick,
            policy: policies[role],
          });
        });
      }
    }
  };
  for (const [label, strategy] of Object.entries(team.strategies)) watch(strategy, label);
  for (const policy of team.roster.repertoire) if (!held.has(policy)) watch([policy], policy);
  if (rows.length === 0)
    fail(`Team "${name}" has no ${members.name} in model "${model.name}". Add some in its setup.`);
  const { priors, ...learning } = settings;
  return library({
    ...learnLibrary(rows, { headCount: false, ...learning }),
    strategies: team.strategies,
    ...(priors && { priors }),
  });
}
