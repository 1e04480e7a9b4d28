/** The strategies, how to recognise them, and what beats what. */
import { library, type Sighting } from 'pincer/strategy';

export const strategies = {
  balanced: ['raider', 'guard', 'hunter', 'lurker'],
  rush: ['raider', 'raider', 'raider', 'raider'],
  ambush: ['hunter', 'lurker', 'lurker', 'lurker'],
};

/** The row's lead over the column in captures a minute: the mean of 30 games. */
export const payoffs = {
  balanced: { balanced: 0, rush: 3.6, ambush: -1.5 },
  rush: { balanced: -3.6, rush: 0, ambush: 2.1 },
  ambush: { balanced: 1.5, rush: -2.1, ambush: 0 },
};

export type Zone = 'base' | 'midfield' | 'line' | 'away';

export const zoneAt = (depth: number): Zone =>
  depth < 15 ? 'base' : depth < 24 ? 'midfield' : depth < 30 ? 'line' : 'away';

/** A policy is known by the share of its time that it spends in each zone. */
const haunts =
  (shares: Record<Zone, number>) =>
  ({ zone }: Sighting & { zone: Zone }) =>
    shares[zone];

export const scouting = library({
  strategies,
  policies: {
    raider: haunts({ base: 0.12, midfield: 0.07, line: 0.1, away: 0.71 }),
    guard: haunts({ base: 0.8, midfield: 0.15, line: 0.04, away: 0.01 }),
    hunter: haunts({ base: 0.11, midfield: 0.62, line: 0.26, away: 0.01 }),
    lurker: haunts({ base: 0.07, midfield: 0.05, line: 0.57, away: 0.31 }),
  },
  switchProbability: 0.0002,
  unknown: 0,
});
