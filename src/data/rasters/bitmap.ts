import { fail } from '../../base/errors.js';
import type { Vec2 } from '../../base/vec.js';
import type { LayerSource } from '../../world/layer/layer.js';
import type { Place, Space } from '../../world/space/space.js';

const MAX_CELLS = 0x4000000;

/** Where a file says that its cells lie. */
export interface Placement {
  readonly origin: readonly [x: number, y: number];
  readonly cell: readonly [width: number, height: number];
}

/** A grid of numbers from a file, for a layer's `fill`. Its first row is the top, where y is greatest. */
export class Bitmap implements LayerSource {
  /** `[columns, rows]`, as `grid()` takes them. */
  readonly size: readonly [number, number];
  /** The ground that it covers, as `continuous()` takes it. For a picture, a pixel is 1 across. */
  readonly extent: { readonly origin: readonly number[]; readonly size: readonly number[] };
  /** The width of a cell, as `layer()` takes it. */
  readonly cellSize: number;

  /** @internal `outside` is the value of the ground that it does not cover, if that has one. */
  constructor(
    private readonly name: string,
    private readonly values: Float64Array,
    columns: number,
    private readonly placement?: Placement,
    private readonly outside?: number,
  ) {
    this.size = [columns, values.length / columns];
    const { origin = [0, 0], cell = [1, 1] } = placement ?? {};
    this.extent = { origin, size: this.size.map((count, axis) => count * cell[axis]) };
    this.cellSize = cell[0];
  }

  /**
   * The value for each place of a space. In continuous space, a file with coordinates lies at them.
   * Otherwise it is laid over the whole space, which must have its proportions.
   */
  over(space: Space): (place: Place) => number {
    if (space.dimensions === 1 || space.width === Infinity)
      fail(`${this.name} can only be laid over a grid, or a continuous space with a size.`);
    return (this.placement && !space.discrete ? this.#placed(space) : this.#fitted(space)) as (
      place: Place,
    ) => number;
  }

  #placed(space: Space): (place: Vec2) => number {
    const { origin, size } = this.extent;
    const projection = space.basemap?.projection;
    const corners = origin.map((low, axis) => `${low} to ${low + size[axis]}`).join(' and ');
    const share = (value: number, axis: number): number => (value - origin[axis]) / size[axis];
    const coordinates = (place: Vec2): number[] => {
      if (!projection) return [place.x, place.y];
      const { longitude, latitude } = projection.unproject(place);
      return [nearest(longitude, origin[0] + size[0] / 2), latitude];
    };
    const outline = [0, 0.5, 1].flatMap((across) =>
      [0, 0.5, 1].map((up) =>
        coordinates({ x: space.left + across * space.width, y: space.bottom + up * space.height }),
      ),
    );
    const apart = (axis: number): boolean => {
      const shares = outline.map((point) => share(point[axis], axis));
      return shares.every((one) => one < 0) || shares.every((one) => one > 1);
    };
    if (apart(0) || apart(1))
      fail(
        `${this.name} covers ${corners}, which is nowhere in the space. ` +
          (projection
            ? 'On a map it must be in degrees.'
            : 'Make the space with continuous(itsName.extent).'),
      );
    return (place) => {
      const at = coordinates(place);
      const [across, up] = at.map(share);
      if (across >= 0 && across <= 1 && up >= 0 && up <= 1) return this.#at(across, up);
      return (
        this.outside ??
        fail(
          `${this.name} covers ${corners}, which leaves out (${at.join(', ')}). ` +
            'Give the ground beyond it a value, as in { noData: 0 }.',
        )
      );
    };
  }

  #fitted({ width, height, left, bottom, discrete }: Space): (place: Vec2) => number {
    const [columns, rows] = this.size;
    // Scaling a picture rounds its sides, by less than a pixel or a cell.
    const slack = Math.max(1, discrete ? rows / height : 0);
    if (Math.abs((columns * height) / width - rows) >= slack)
      fail(
        `${this.name} is ${columns} × ${rows}, and the space is ${width} × ${height}. ` +
          'Give the space the same proportions, as with { size: itsName.size }.',
      );
    const half = discrete ? 0.5 : 0;
    return ({ x, y }) => this.#at((x - left + half) / width, (y - bottom + half) / height);
  }

  /** The value at shares of the width and the height. */
  #at(across: number, up: number): number {
    const [columns, rows] = this.size;
    const column = Math.min(columns - 1, Math.floor(across * columns));
    const row = Math.min(rows - 1, Math.floor(up * rows));
    return this.values[(rows - 1 - row) * columns + column];
  }
}

/** The name of a meridian that is nearest to another, since files count from −180, 0 or anywhere. */
const nearest = (longitude: number, other: number): number =>
  longitude - 360 * Math.round((longitude - other) / 360);

/** Throws if a grid has more cells than the limit. */
export function checkCells(columns: number, rows: number): void {
  if (columns * rows > MAX_CELLS)
    fail(
      `It has ${columns} × ${rows} cells, and the limit is ${MAX_CELLS}. Crop it, or scale it down.`,
    );
}
