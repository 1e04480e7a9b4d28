/** A team's beliefs and decisions, as streams of a run's snapshots. */
import { distinctUntilChanged, filter, isObservable, map, mergeMap, type Observable } from 'rxjs';
import { equal } from '../../base/equal.js';
import { fail, show, suggest } from '../../base/errors.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { Rival } from '../selection/situation.js';
import { teamsIn, type TeamEvent } from './team-state.js';

/** A run, or its `world$`. */
export type Snapshots = Observable<Snapshot> | { readonly world$: Observable<Snapshot> };

/** What a team believes of a rival in one tick. */
export interface TeamBelief extends Pick<Rival, 'belief' | 'policies'> {
  readonly tick: number;
  /** The name of the team that it is about. */
  readonly rival: string;
  /** The likeliest strategy, which may be `unknown`, and its probability. */
  readonly best: string;
  readonly confidence: number;
}

/** A decision of a team's, and the tick in which it was made. */
export interface TeamDecision extends TeamEvent {
  readonly tick: number;
}

const snapshotsOf = (source: Snapshots): Observable<Snapshot> =>
  isObservable(source)
    ? source
    : (source?.world$ ?? fail(`Expected a run or its world$, not ${show(source)}.`));

/** What `team` believes of a rival, each time that changes. */
export function beliefs(
  source: Snapshots,
  team: string,
  rivals: readonly string[],
  rival = rivals.length === 1 ? rivals[0] : '',
): Observable<TeamBelief> {
  if (!rivals.includes(rival))
    fail(`Name a rival that team "${team}" watches. ${suggest(rival, rivals)}`);
  return snapshotsOf(source).pipe(
    mergeMap((snapshot) => {
      const { belief, policies = {} } = teamsIn(snapshot)[team]?.rivals[rival] ?? {};
      return belief ? [{ tick: snapshot.tick, rival, belief, policies }] : [];
    }),
    distinctUntilChanged((a, b) => equal(a.belief, b.belief) && equal(a.policies, b.policies)),
    map((held) => {
      const [best, confidence] = Object.entries(held.belief).reduce((a, b) =>
        b[1] > a[1] ? b : a,
      );
      return { ...held, best, confidence };
    }),
  );
}

/** The decisions of `team`, from a run's events. */
export const decisions = (source: Snapshots, team: string): Observable<TeamDecision> =>
  snapshotsOf(source).pipe(
    mergeMap(({ events }) => events),
    filter(({ type, data }) => type === 'decision' && (data as TeamEvent | null)?.team === team),
    map(({ tick, data }) => ({ tick, ...(data as TeamEvent) })),
  );
