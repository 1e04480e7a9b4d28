import { kind, vec2, type Vec2 } from 'pincer';

export const [WIDTH, HEIGHT, CAPTURE_RADIUS] = [96, 54, 3];

/** Whether the evader picks a heading in this tick, as it does five times a second. */
export const turning = (tick: number) => tick % 4 === 1;

/** `side` is how far to the right of the team's line of approach a pursuer stands, as an angle. */
export const pursuer = kind('pursuer', { position: vec2(), heading: Math.PI, side: 0 });
export const evader = kind('evader', { position: vec2(), heading: 0, moving: false });

/** From the offset to the target, the offset to aim at: `side` is 1 to miss left, −1 to miss right. */
export function aim({ x, y }: Vec2, side: number): Vec2 {
  const miss = side * Math.min(0.6, 14 / Math.sqrt(x * x + y * y));
  return { x: x - miss * y, y: y + miss * x };
}
