import { checkKeys, fail, suggest, whole } from '../../base/errors.js';
import { Grid, NEIGHBOURHOODS, type GridOptions } from '../space/square-grid.js';
import { HexGrid } from '../space/hex-grid.js';
import { checkSize } from '../space/options.js';
import type { Space } from '../space/space.js';
import { withCellVerbs } from './verbs.js';

const MAX_CELLS = 0x10000000;

/**
 * A space of cells: squares, cubes or hexagons. Positions are whole numbers.
 *
 * @example grid({ size: [40, 40], exclusive: true })
 */
export function grid(options: GridOptions): Space {
  checkKeys(options, ['size', 'origin', 'wrap', 'exclusive', 'neighbourhood', 'terrain'], 'grid()');
  const { size, neighbourhood = 'moore' } = options;
  checkSize(size, 'grid()');
  if (size.reduce((cells, extent) => cells * whole(extent, 'Each extent of grid()'), 1) > MAX_CELLS)
    fail(`A grid has at most ${MAX_CELLS} cells. For a larger world use continuous().`);
  if (!NEIGHBOURHOODS.includes(neighbourhood))
    fail(`There is no neighbourhood "${neighbourhood}". ${suggest(neighbourhood, NEIGHBOURHOODS)}`);
  return withCellVerbs(neighbourhood === 'hexagonal' ? new HexGrid(options) : new Grid(options));
}
