/** Besides its own parameters, a model takes `team.NAME` for each of its teams: what that team is to play. */
import { fail, suggest } from '../../base/errors.js';
import type { Stage } from './stages/stage.js';

export const TEAM_PARAM = 'team.';

/** For each team by name, one of its strategies, another strategy, or a playbook. */
export type TeamParams = { readonly [name: `team.${string}`]: string | object | undefined };

/** A stage that is a team. */
interface TeamStage {
  readonly name: string;
  /** Its stages for a run in which it plays nothing but `assignment`. */
  playing(assignment: never): Stage;
}

/** `stage`, with each top team in it replaced by what `change` makes of it. */
function mapTeams(stage: Stage, change: (team: TeamStage & Stage) => Stage): Stage {
  if (Array.isArray(stage)) return (stage as Stage[]).map((part) => mapTeams(part, change));
  const { stages, playing } = (stage ?? {}) as { stages?: Stage; playing?: unknown };
  if (!stages) return stage;
  return playing ? change(stage as TeamStage & Stage) : mapTeams(stages, change);
}

/** The top teams among a model's stages. `T` is their class, which this folder does not know. */
export function teamsOf<T>(stages: Stage): T[] {
  const found: T[] = [];
  mapTeams(stages, (team) => (found.push(team as T), team));
  return found;
}

/** The parameters under which every team plays as it is written. */
export const withoutTeams = <P extends object>(params: P): P =>
  Object.fromEntries(Object.entries(params).filter(([name]) => !name.startsWith(TEAM_PARAM))) as P;

/** The stages of a run whose `team.NAME` parameters are `given`. */
export function assignTeams(stages: readonly Stage[], given: [string, unknown][]): Stage[] {
  const assignments = new Map(
    given.map(([param, value]) => [param.slice(TEAM_PARAM.length), value]),
  );
  const names: string[] = [];
  const assigned = mapTeams(stages, (team) => {
    names.push(team.name);
    return assignments.has(team.name) ? team.playing(assignments.get(team.name) as never) : team;
  });
  for (const name of assignments.keys())
    if (!names.includes(name))
      fail(`The model's stages have no team "${name}". ${suggest(name, names)}`);
  return assigned as Stage[];
}
