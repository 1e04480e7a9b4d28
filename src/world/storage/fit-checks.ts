/** Checks that what a snapshot holds fits the space that a run goes on in. */
import { fail } from '../../base/errors.js';
import type { Space } from '../space/space.js';

const REMEDY = 'Give the space the size and origin that it had, or start a new run.';

export function checkInside(space: Space, kind: string, positions: Float64Array): void {
  const { dimensions, origin, size } = space;
  if (space.width === Infinity) return;
  for (let i = 0; i < positions.length; i++) {
    const axis = i % dimensions;
    if (positions[i] < origin[axis] || positions[i] > origin[axis] + size[axis] - +space.discrete)
      fail(
        `A saved ${kind} stands at (${positions.slice(i - axis, i - axis + dimensions).join(', ')}), ` +
          `which is outside the space. ${REMEDY}`,
      );
  }
}

export function checkCovered(layer: string, saved: number, cells: number): void {
  if (saved !== cells)
    fail(`Layer "${layer}" was saved with ${saved} cells, and the space has ${cells}. ${REMEDY}`);
}
