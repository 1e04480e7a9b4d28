/** Three lanes of bunkers between two bases. Each team names the posts from its own end. */
import { continuous, obstacles, type Vec2 } from 'pincer';
import { movementDiagram } from 'pincer/strategy';

export type Side = 'blue' | 'red';
export const OTHER = { blue: 'red', red: 'blue' } as const;
export const LANES = ['north', 'centre', 'south'] as const;
export type Lane = (typeof LANES)[number];

export const [WIDTH, HEIGHT] = [104, 64];
/** The depth of the other team's base, where its flag is. */
export const FAR = 8;

const nameOf = (lane: number, depth: number) =>
  depth === 0 ? 'base' : depth === FAR ? 'flag' : `${LANES[lane]}${depth}`;

const posts = new Map<string, { lane: number; depth: number }>();
for (let depth = 0; depth <= FAR; depth++)
  for (const lane of depth % FAR === 0 ? [1] : [0, 1, 2])
    posts.set(nameOf(lane, depth), { lane, depth });

export const POSTS = [...posts.keys()] as [string, ...string[]];

/** A post's lane, and its depth: how many posts it is from the team's own base. A base has no lane. */
export function whereIs(post: string): { lane: Lane | undefined; depth: number } {
  const { lane, depth } = posts.get(post) as { lane: number; depth: number };
  return { lane: depth % FAR === 0 ? undefined : LANES[lane], depth };
}

export function placeOf(post: string, side: Side): Vec2 {
  const { lane, depth } = posts.get(post) as { lane: number; depth: number };
  return { x: 4 + 12 * (side === 'blue' ? depth : FAR - depth), y: 58 - 26 * lane };
}

/** Pillars block sight and paint. The bunkers at the posts are low, and only give cover. */
const pillars = [22, 34, 70, 82].flatMap((x) =>
  [19, 45].map((y) => ({ centre: { x, y }, radius: 3 })),
);
export const space = continuous({ size: [WIDTH, HEIGHT], terrain: obstacles(pillars) });

/** A lane, or one for each depth. */
export type Way = Lane | ((depth: number) => Lane);

/** The movement diagram that leads along `way` to the post at `goal` depth, and stays there. */
export function route(way: Way, goal: number) {
  const moves = [...posts].map(([name, { lane: at, depth }]) => {
    const wanted = LANES.indexOf(typeof way === 'string' ? way : way(depth));
    const onward = depth + Math.sign(goal - depth);
    if (depth % FAR === 0) return [name, depth === goal ? {} : { [nameOf(wanted, onward)]: 1 }];
    // One who is about to lie in wait creeps into place.
    const speed = onward === goal && goal % FAR > 0 && at === wanted ? 0.25 : 1;
    const along = depth === goal ? {} : { [nameOf(at, onward)]: { weight: 1, speed } };
    const across = at === wanted ? {} : { [nameOf(at + Math.sign(wanted - at), depth)]: 4 };
    return [name, { ...along, ...across }];
  });
  return movementDiagram<string>(
    Object.fromEntries(moves) as Record<string, Record<string, number>>,
  );
}
