/** Checks that the rivals which a team watches exist, and that its reports do not mix them up. */
import { fail, suggest } from '../../../base/errors.js';
import type { World } from '../../../world/agent.js';
import type { Sighting } from '../../inference/sighting.js';
import { sidesOf, type Roster } from '../roster/roster.js';
import { runTeams } from '../roster/run-teams.js';
import { teams, type TeamView } from '../team-state.js';

/**
 * Throws if sightings that name no team mix another team's members with the rival's. A report may
 * number agents in its own way, so ids are looked up only when the rival never had so many members.
 */
export function checkOneTeam(
  world: World,
  watcher: string,
  rival: string,
  sightings: readonly Sighting[],
): void {
  const all = teams.get();
  // A rival that is no team, or that has yet to count its members in this run, has no known size.
  if (sightings.length <= (runTeams(world).find(rival)?.largest || Infinity)) return;
  const within = (name: string): string[] => [
    name,
    ...(all[name] as TeamView).members.flatMap((it) => (typeof it === 'string' ? within(it) : [])),
  ];
  const own = within(rival);
  const unnamed = sightings.filter((seen) => !('team' in seen && seen.team !== undefined));
  const seen = new Set(unnamed.map(({ agent }) => agent));
  for (const [name, view] of Object.entries(all)) {
    const stranger = view?.members.find((id) => typeof id === 'number' && seen.has(id));
    if (stranger !== undefined && !own.includes(name))
      fail(
        `Team "${watcher}" watches "${rival}", but a report has agent ${stranger}, who is in team ` +
          `"${name}". Report only the members of "${rival}", or give each sighting its team.`,
      );
  }
}

/**
 * A rival need not be a team: it may be a person, or in a host's game. So a strange name is
 * refused only if there is another side that it could have meant.
 */
export function checkRivals(roster: Roster, rivals: readonly string[]): void {
  const allies = roster.allies();
  const sides = new Set([
    ...Object.keys(teams.get()),
    ...allies.flatMap(({ kinds }) => kinds.flatMap((kind) => sidesOf(kind) ?? [])),
  ]);
  const strange = rivals.find((rival) => !sides.has(rival));
  for (const name of [...rivals, ...allies.map(({ name }) => name)]) sides.delete(name);
  if (strange !== undefined && sides.size > 0)
    fail(
      `Team "${roster.name}" watches "${strange}", but there is no team "${strange}". ` +
        `${suggest(strange, sides)} If it is another side, make it a team, or a choice of the team field.`,
    );
}
