/**
 * Sightings that come out of order. A matcher sums its evidence as it goes, so it cannot put one
 * before a sighting of the same agent that it has already taken.
 */
import { fail } from '../../base/errors.js';
import { groups } from '../../base/groups.js';
import { agentOf, checkTime, type Frame, type Seen, type Sighting } from './sighting.js';

/** The frame, sorted by tick if it has an agent's newer sighting before an older one. */
export function inTimeOrder<S extends Sighting>(frame: Frame<S>): Frame<S> {
  const { tick, sightings } = frame;
  if (sightings.every((seen) => (seen.tick ?? tick) === tick)) return frame;
  const tickOf = (seen: S): number => seen.tick ?? tick;
  const isSorted = (own: S[]): boolean =>
    own.every((seen, i) => i === 0 || tickOf(own[i - 1]) <= tickOf(seen));
  if (groups(sightings, agentOf).every(isSorted)) return frame;
  return { ...frame, sightings: sightings.toSorted((a, b) => tickOf(a) - tickOf(b)) };
}

/** Throws for a sighting at `tick` of an agent that has been seen at the later tick `latest`. */
export const refuseLate = (agent: string, tick: number, latest: number): never =>
  fail(
    `Agent ${agent} was seen at tick ${latest}, and its sighting of tick ${tick} came after that. ` +
      "Pass on sightings in order of tick, as framesOf() does, or give inferStrategy() { late: 'drop' }. " +
      'If they are of several matches, use inferTeams().',
  );

/** For a state that has a trail for each agent, the tick of each one's last sighting. */
export const lastSeen = ({
  trails,
}: {
  readonly trails: readonly { agent: string; tick: number }[];
}): Map<string, number> => new Map(trails.map(({ agent, tick }) => [agent, tick]));

/** What was seen, as a frame without the sightings that are older than their agents' `latest`. */
export function withoutLate<S extends Sighting>(
  seen: Seen<S>,
  latest: ReadonlyMap<string, number>,
): Frame<S> {
  const tick = checkTime((seen as Seen<S> | undefined)?.tick);
  const frame = 'sightings' in seen ? seen : { tick, sightings: [seen] };
  const isLate = (one: S): boolean => (one.tick ?? tick) < (latest.get(agentOf(one)) ?? -Infinity);
  return { ...frame, sightings: frame.sightings.filter((one) => !isLate(one)) };
}
