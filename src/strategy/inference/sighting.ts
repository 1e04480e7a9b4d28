import { fail, show } from '../../base/errors.js';
import { groupBy, groups } from '../../base/groups.js';

/** One look at one opponent. Add whatever fields your likelihoods or `stateOf` read. */
export interface Sighting {
  /** Who was seen: a name or a number that stays the same through a match. */
  readonly agent: string | number;
  /** When it was seen, if that is not the tick of its frame. */
  readonly tick?: number;
  /** Its state, as the library names it. */
  readonly state?: string | number;
  /** Where it was, in any units. */
  readonly position?: { readonly x: number; readonly y: number; readonly z?: number };
  /** In radians. */
  readonly heading?: number;
  /** Something that the agent did at this time. Only a learned matcher reads it. */
  readonly event?: string | number;
  /** Marks what is no member of the team, such as a ball. Its `agent` is the same in every match. */
  readonly neutral?: boolean;
}

/** All that was seen of one team in one tick. */
export interface Frame<S extends Sighting = Sighting> {
  readonly tick: number;
  readonly sightings: readonly S[];
}

/** A frame, or a lone sighting that says its tick. */
export type Seen<S extends Sighting = Sighting> = Frame<S> | (S & { readonly tick: number });

/** What was seen as a frame, checked for a whole tick. */
export function frameOf<S extends Sighting>(seen: Seen<S>): Frame<S> {
  checkTick((seen as Seen<S> | undefined)?.tick);
  return 'sightings' in seen ? seen : { tick: seen.tick, sightings: [seen] };
}

/** Throws unless `tick` is whole, as a table needs. */
export function checkTick(tick: unknown): void {
  if (!Number.isSafeInteger(tick))
    fail(`A tick must be a whole number, not ${show(tick)}. Give { tick, sightings }.`);
}

/** Returns `tick` if it is a finite number, and throws otherwise. */
export const checkTime = (tick: number | undefined): number =>
  Number.isFinite(tick)
    ? (tick as number)
    : fail(`A tick must be a number, not ${show(tick)}. Give { tick, sightings }.`);

/** A sighting's agent as a name. */
export function agentOf({ agent }: Sighting): string {
  if (typeof agent === 'string' && agent !== '__proto__') return agent;
  return typeof agent === 'number'
    ? String(agent)
    : fail(`A sighting's agent must be a name or a number, not ${show(agent)}.`);
}

/** Says which team, in which match, something is about. */
export interface Whose {
  readonly match?: string | number;
  readonly team?: string | number;
}

/** A sighting in a recording, which may hold several teams and matches. */
export type TrackRow<S extends Sighting = Sighting> = S & Whose & { readonly tick: number };

/** Such as `match 3, team red`, or nothing if it has neither. */
export const titleOf = (owner: Whose): string =>
  Object.entries(whose(owner))
    .map(([key, name]) => `${key} ${name}`)
    .join(', ');

/** A key that is the same for one team in one match. */
export const teamKey = ({ match = '', team = '' }: Whose): string | number =>
  match === '' ? team : `${match}\0${team}`;

/** The rows of each team in each match, in order of tick. */
export function byTeam<Row extends TrackRow>(rows: Iterable<Row>): Row[][] {
  return groups(rows, teamKey).map((track) => {
    for (const { tick } of track) checkTime(tick);
    return track.sort((a, b) => a.tick - b.tick);
  });
}

/** Gathers rows, in any order, into frames: each team's in each match, in order of tick. */
export function framesOf<Row extends TrackRow>(rows: Iterable<Row>): (Frame<Row> & Whose)[] {
  return byTeam(rows).flatMap((track) =>
    Array.from(
      groupBy(track, ({ tick }) => tick),
      ([tick, sightings]) => ({ ...whose(sightings[0]), tick, sightings }),
    ),
  );
}

/** Just the `match` and `team` that something has. */
export const whose = ({ match, team }: Whose): Whose => ({
  ...(match !== undefined && { match }),
  ...(team !== undefined && { team }),
});

/** A sighting, with the policy that the agent was following, or its team's strategy, or both. */
export type LabelledRow<S extends Sighting = Sighting> = TrackRow<S> & {
  /** The policy that the agent was following. */
  readonly policy?: string;
  /** The strategy that its team was playing. */
  readonly strategy?: string;
  /** The part of a cross-validation in which its match is held out. It is never evidence. */
  readonly fold?: string | number;
};
