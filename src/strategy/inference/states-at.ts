import type { Frame } from './sighting.js';

/** A matcher's state at each of `ticks`, which rise, whether or not anything was seen then. */
export function* statesAt<State>(
  initial: State,
  step: (state: State, frame: Frame) => State,
  frames: readonly Frame[],
  ticks: readonly number[],
): Generator<State> {
  let [state, next] = [initial, 0];
  for (const tick of ticks) {
    while (frames[next]?.tick <= tick) state = step(state, frames[next++]);
    yield frames[next - 1]?.tick === tick ? state : step(state, { tick, sightings: [] });
  }
}
