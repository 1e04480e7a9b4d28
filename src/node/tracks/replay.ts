import { inFile, onLine } from '../../base/files/file-error.js';
import type { Belief } from '../../strategy/inference/belief.js';
import { statesAt, type AnyMatcher } from '../../strategy/inference/matcher.js';
import { whose, type Frame } from '../../strategy/inference/sighting.js';
import type { FileRow } from '../../strategy/tracks/file-row.js';
import { inSteps } from './steps.js';

/** Plays a file's tracks to a matcher. What it says is in the file's own ticks. */
export class TrackPlayer {
  /** `step` is the ticks in a step of the matcher's tables. A learned matcher takes ticks as they are. */
  constructor(
    readonly matcher: AnyMatcher,
    private readonly path: string,
    private readonly step = 1,
  ) {}

  /** The matcher's state at each of `ticks`, or else after each tick that has a sighting. */
  *states(
    track: readonly FileRow[],
    ticks?: readonly number[],
  ): Generator<{ tick: number; state: object }> {
    const { matcher, path, step } = this;
    const { wholeTicks } = matcher;
    const rows = wholeTicks ? inFile(path, () => inSteps(track, step)) : track;
    const frames: Frame<FileRow>[] = [];
    for (let start = 0, end = 0; start < track.length; start = end) {
      while (end < track.length && track[end].tick === track[start].tick) end++;
      frames.push({ tick: track[start].tick, sightings: rows.slice(start, end) });
    }
    const timed = (state: object, { tick, sightings }: Frame): object =>
      inFile(path, () =>
        onLine(((sightings[0] as FileRow | undefined) ?? track[0]).line, () =>
          matcher.step(state, { tick: wholeTicks ? Math.round(tick / step) : tick, sightings }),
        ),
      );
    const times = ticks ?? frames.map(({ tick }) => tick);
    let next = 0;
    for (const state of statesAt(matcher.initial, timed, frames, times))
      yield { tick: times[next++], state };
  }

  belief(
    track: readonly FileRow[],
    { tick, state }: { tick: number; state: object },
    evidence = false,
  ): Belief {
    const belief = this.matcher.belief(state);
    const since = this.step === 1 ? belief.since : +(belief.since * this.step).toPrecision(12);
    return Object.assign(
      belief,
      { tick, since },
      evidence && { evidence: this.matcher.evidence(state) },
      whose(track[0]),
    );
  }
}
