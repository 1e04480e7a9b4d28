/** Two rehearsed ways across the arena, for an evader that is twice as fast as its pursuers. */
import { vec, type Vec2 } from 'pincer';

/** Each route is a height at each of these distances from the near wall. The last lies past the far one. */
const GATES = [30, 50, 70, 90, 110];

const HEIGHTS = {
  /** Draws direct pursuers into a bunch, and goes round it. A flanker cuts that off. */
  weave: [15, 48, 47, 26, 20],
  /** Cuts inside a flanker that aims to miss. One that aims straight is in the way. */
  slip: [19, 17, 15, 21, 46],
};

export type Route = keyof typeof HEIGHTS;

/** Whether an evader of this type runs for the far wall. */
export const crosses = (type: string): type is Route | 'either' =>
  type === 'either' || type in HEIGHTS;

/** The heading to the route's next gate. */
export function onRoute(route: Route, { x, y }: Vec2): number {
  const next = GATES.findIndex((gate) => gate > x + 5);
  return vec.angle({ x: GATES[next] - x, y: HEIGHTS[route][next] - y });
}
