/**
 * The strategies, how to recognise them, and what beats what. The payoffs and the shares are measured
 * between fixed strategies by `npm run bench -- capture-the-flag`. Run it again after changing a policy.
 */
import { library, type Sighting } from 'pincer/strategy';
import { depthOf, HALFWAY, type Player } from './field.js';

export const strategies = {
  balanced: ['raider', 'guard', 'hunter', 'lurker'],
  rush: ['raider', 'raider', 'raider', 'raider'],
  ambush: ['hunter', 'lurker', 'lurker', 'lurker'],
};

/**
 * The row's lead over the column in captures a minute, if both play so from the start. A team that
 * switches gains less: above all, its new lurkers dash at other times than the old one, and a dash
 * made alone is easier to stop.
 */
export const payoffs = {
  balanced: { balanced: 0, rush: 3.5, ambush: -1.5 },
  rush: { balanced: -3.5, rush: 0, ambush: 1.8 },
  ambush: { balanced: 1.5, rush: -1.8, ambush: 0 },
};

type Zone = 'base' | 'midfield' | 'line' | 'away';

export function zoneOf(player: Player): Zone {
  const depth = depthOf(player);
  return depth < 15 ? 'base' : depth < 24 ? 'midfield' : depth < HALFWAY ? 'line' : 'away';
}

/** A policy is known by its share of time in each zone: 0.01 at least, so that none is ruled out. */
const byZone =
  (shares: Record<Zone, number>) =>
  ({ zone }: Sighting & { zone: Zone }) =>
    shares[zone];

export const scouting = library({
  strategies,
  policies: {
    raider: byZone({ base: 0.09, midfield: 0.07, line: 0.1, away: 0.74 }),
    guard: byZone({ base: 0.86, midfield: 0.11, line: 0.02, away: 0.01 }),
    hunter: byZone({ base: 0.12, midfield: 0.64, line: 0.23, away: 0.01 }),
    lurker: byZone({ base: 0.08, midfield: 0.05, line: 0.55, away: 0.33 }),
  },
  switchProbability: 0.0002,
  unknown: 0,
});
