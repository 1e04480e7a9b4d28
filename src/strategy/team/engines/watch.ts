/** What the inference engine is given, and what a team remembers of each rival. */
import { fail } from '../../../base/errors.js';
import type { World } from '../../../world/agent.js';
import { UNKNOWN } from '../../inference/belief.js';
import type { Sighting } from '../../inference/sighting.js';
import type { Rival } from '../../selection/situation.js';
import { reports } from '../orders.js';
import type { Roster } from '../roster/roster.js';
import { amend, viewOf } from '../team-state.js';
import { checkOneTeam } from './check-rivals.js';

/** What a team's members reported of one other team in one tick, without repeats. */
export interface Watch<S extends Sighting = Sighting> {
  /** The team that was seen. */
  readonly team: string;
  /** The tick in which the reports were made. */
  readonly tick: number;
  /** The sightings that the members reported. */
  readonly sightings: readonly S[];
}

/** Gathers the last tick's reports about the rival `team`, and notes the newest sighting of each of its agents. */
export function watchOf(world: World, roster: Roster, team: string, rivals: string[]): Watch {
  const tick = world.tick - 1;
  const sightings = new Map<unknown, Sighting>();
  /** An agent's first sighting stands for it. A further one counts only for another event or time. */
  const further = new Map<string, Sighting>();
  for (const member of roster.agents(world, true))
    for (const report of reports.get(member))
      for (const sighting of report.tick === tick ? report.seen : []) {
        if (sighting.team === undefined && rivals.length > 1)
          fail(`Team "${roster.name}" watches several teams, so each report must name its team.`);
        const side = String(sighting.team ?? team);
        if (side !== team && side.toLowerCase() === team.toLowerCase() && !rivals.includes(side))
          fail(
            `Team "${roster.name}" watches "${team}", and a report names "${side}". Spell them alike.`,
          );
        if (side !== team) continue;
        const first = sightings.get(sighting.agent);
        if (!first) sightings.set(sighting.agent, sighting);
        else if (sighting.event !== first.event || (sighting.tick ?? tick) !== (first.tick ?? tick))
          further.set(`${sighting.agent}\0${sighting.event}\0${sighting.tick ?? tick}`, sighting);
      }
  const firsts = [...sightings.values()];
  checkOneTeam(world, roster.name, team, firsts);
  const watch = {
    team,
    tick,
    sightings: further.size > 0 ? [...firsts, ...further.values()] : firsts,
  };
  if (sightings.size > 0)
    noteRival(roster.name, team, { seen: latest(viewOf(roster.name).rivals[team]?.seen, watch) });
  return watch;
}

/** A team cannot tell which rivals are gone, so it forgets the stalest beyond this many. */
const MAX_STALE = 256;

/** The newest sighting of each agent, after this watch. */
function latest(before: Rival['seen'], { tick, sightings }: Watch): Rival['seen'] {
  const seen = { ...before };
  const fresh = new Set<unknown>();
  for (const sighting of sightings) {
    const { agent, tick: at = tick } = sighting;
    const known = seen[agent]?.tick ?? -Infinity;
    if (at > known || (at === known && !fresh.has(agent))) seen[agent] = { tick, ...sighting };
    fresh.add(agent);
  }
  const limit = fresh.size + MAX_STALE;
  if (Object.keys(seen).length <= limit) return seen;
  const newest = Object.entries(seen).sort(([, a], [, b]) => (b.tick ?? 0) - (a.tick ?? 0));
  return Object.fromEntries(newest.slice(0, limit));
}

/** Updates what the team `name` holds about one rival. */
export function noteRival(name: string, rival: string, news: Partial<Rival>): void {
  const { rivals } = viewOf(name);
  amend(name, { rivals: { ...rivals, [rival]: { ...(rivals[rival] ?? STRANGER), ...news } } });
}

const STRANGER: Rival = { belief: { [UNKNOWN]: 1 }, policies: {}, seen: {} };
