import { STRIDE, type Glyphs } from './glyphs.js';

/** In pixels: a point this near a glyph's edge is on it, and one this near picks it if it is on none. */
export const REACH = { mouse: { on: 2, near: 14 }, finger: { on: 6, near: 22 } };

/** The agents at a point, the topmost first. If there are none, the nearest within reach. */
export function agentsAt(
  drawn: readonly Glyphs[],
  x: number,
  y: number,
  reach: { on: number; near: number },
): number[] {
  const stack: number[] = [];
  let nearest = { ids: [] as number[], gap: reach.near };
  for (const { ids, cells, style } of drawn.toReversed()) {
    const inside: number[] = [];
    let closest = { ids: [] as number[], gap: Infinity };
    for (let i = ids.length - 1; i >= 0; i--) {
      const [across, down] = [cells[i * STRIDE] - x, cells[i * STRIDE + 1] - y].map(Math.abs);
      const distance = style.shape === 'square' ? Math.max(across, down) : Math.hypot(across, down);
      const gap = distance - cells[i * STRIDE + 2];
      if (gap <= 0) inside.push(ids[i]);
      else if (gap < closest.gap) closest = { ids: [ids[i]], gap };
    }
    for (const id of inside.length > 0 || closest.gap > reach.on ? inside : closest.ids)
      stack.push(id);
    if (closest.gap < nearest.gap) nearest = closest;
  }
  return stack.length > 0 ? stack : nearest.ids;
}
