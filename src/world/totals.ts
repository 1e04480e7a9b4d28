import type { Kinds } from './agent.js';
import { NumberColumn } from './column.js';
import { fail } from './errors.js';
import type { Kind } from './kind.js';
import { near, type Ask, type Asker } from './queries.js';
import { activeStore, STRIDE, turn } from './turn.js';
import type { Vector } from './vec.js';
import { standAt } from './view.js';

const sums = new Float64Array(3);

/** The sum or mean of a field over the agents that a query finds. */
export function total(
  asker: Asker,
  slot: number,
  kinds: Kinds<object>,
  field: string,
  ask: Ask,
  mode: 'sum' | 'mean',
): number | Vector {
  const { space } = activeStore(mode);
  const first = turn.end;
  const found = near(asker, slot, kinds, ask);
  // Across a wrapping edge, only offsets have a meaningful mean.
  const centre = field === 'position' && mode === 'mean' && space.wrap && found.length > 0;
  const relative = centre || field === 'offset' || field === 'distance';
  const list = Array.isArray(kinds) ? (kinds as Kind[]) : [kinds as Kind];
  let width = field === 'distance' ? 1 : space.dimensions;
  sums.fill(0);
  for (const kind of list) {
    const column = relative ? undefined : summable(kind, field);
    width = column?.width ?? width;
    for (const view of found) {
      if (list.length > 1 && view.$kind !== kind) continue;
      const at = column ? turn.rows[view.$slot] * width : view.$slot * STRIDE;
      const cells = column?.seen ?? turn.offsets;
      if (field === 'distance') sums[0] += Math.sqrt(cells[at + 3]);
      else for (let axis = 0; axis < width; axis++) sums[axis] += cells[at + axis];
    }
  }
  turn.end = first;
  const from = centre ? standAt(asker, slot) : undefined;
  if (mode === 'mean' && found.length > 0)
    for (let axis = 0; axis < 3; axis++)
      sums[axis] = sums[axis] / found.length + (from?.[axis] ?? 0);
  if (centre) space.fit(sums);
  if (width === 1) return sums[0];
  return width === 2 ? { x: sums[0], y: sums[1] } : { x: sums[0], y: sums[1], z: sums[2] };
}

function summable(kind: Kind, field: string): NumberColumn {
  const column = activeStore('A query').table(kind).column(field);
  if (column instanceof NumberColumn && column.spec.type !== 'choice') return column;
  return fail(`Field "${field}" cannot be added up. Use a number, boolean or vector field.`);
}
