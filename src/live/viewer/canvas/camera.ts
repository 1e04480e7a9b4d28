import { clamp } from '../../../base/math.js';
import type { Vector } from '../../../base/vec.js';

/** The least and greatest x, y and z. */
export interface ViewBox {
  readonly min: readonly number[];
  readonly max: readonly number[];
}

/** How far the eye is from a 3D world, in diagonals. */
const DISTANCE = 1.9;

/** Maps the world to CSS pixels: flat with y up, or in perspective with z up. */
export class Camera {
  width = 1;
  height = 1;
  box: ViewBox = { min: [0, 0, 0], max: [1, 1, 0] };
  is3d = false;
  /** Pixels to a unit at the centre of the world. */
  scale = 1;
  /** Where the last call of `project` landed, and the pixels to a unit there. */
  x = 0;
  y = 0;
  unit = 1;
  #zoom = 1;
  #pan = [0, 0];
  #yaw = -0.5;
  #pitch = 0.4;
  #centre = [0, 0, 0];
  #turn = [1, 0, 1, 0];
  #eye = 1;

  constructor(private readonly margin: number) {}

  /** A text that changes whenever the projection does, for caching what was drawn. */
  get key(): string {
    const { width, height, scale, box } = this;
    return [width, height, scale, box.min, box.max, this.#pan, this.#turn].join();
  }

  /** Works out the projection. Call it after any change, and before projecting. */
  settle(): void {
    const { min, max } = this.box;
    const extent = max.map((high, axis) => high - min[axis] || 1e-9);
    const [width, height] = [this.width, this.height].map((n) => Math.max(1, n - 2 * this.margin));
    const diagonal = Math.hypot(...extent);
    const fit = this.is3d
      ? Math.min(width, height) / (0.92 * diagonal)
      : Math.min(width / extent[0], height / extent[1]);
    this.scale = this.unit = fit * this.#zoom;
    this.#centre = min.map((low, axis) => low + extent[axis] / 2);
    this.#turn = [this.#yaw, this.#pitch].flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
    this.#eye = DISTANCE * diagonal;
  }

  project(x: number, y: number, z: number): void {
    const centre = this.#centre;
    let across = x - centre[0];
    let down = centre[1] - y;
    if (this.is3d) {
      const turn = this.#turn;
      const up = z - centre[2];
      const toward = across * turn[1] + down * turn[0];
      across = across * turn[0] - down * turn[1];
      down = toward * turn[3] - up * turn[2];
      const depth = Math.max(1e-6, this.#eye - toward * turn[2] - up * turn[3]);
      this.unit = (this.scale * this.#eye) / depth;
    }
    this.x = this.width / 2 + this.#pan[0] + across * this.unit;
    this.y = this.height / 2 + this.#pan[1] + down * this.unit;
  }

  at({ x, y, z = this.box.min[2] }: Vector): [x: number, y: number] {
    this.project(x, y, z);
    return [this.x, this.y];
  }

  panBy(x: number, y: number): void {
    this.#pan = [this.#pan[0] + x, this.#pan[1] + y];
  }

  orbitBy(x: number, y: number): void {
    this.#yaw -= x / 150;
    this.#pitch = clamp(this.#pitch + y / 150, -1.5, 1.5);
  }

  /** Zooms about the pixel at `x`, `y`, which stays where it is. */
  zoomBy(factor: number, x = this.width / 2, y = this.height / 2): void {
    const zoom = clamp(this.#zoom * factor, 0.25, 1000);
    const fixed = [x - this.width / 2, y - this.height / 2];
    this.#pan = fixed.map((at, axis) => at - ((at - this.#pan[axis]) * zoom) / this.#zoom);
    this.#zoom = zoom;
  }

  reset(): void {
    this.#zoom = 1;
    this.#pan = [0, 0];
  }
}
