import { checkKeys, fail, inRange, positive } from '../../base/errors.js';
import type { Vec2 } from '../../base/vec.js';
import { declare } from '../declarations.js';
import { checkName } from '../kind.js';
import { placeOf, type Located } from '../query/places.js';
import { diffuse } from './diffusion.js';
import { LayerGeometry } from './layer-geometry.js';
import type { Place, Space } from '../space/space.js';
import { LayerStore } from './layer-store.js';
import { Raster } from './raster.js';
import { own, type Store } from '../storage/store.js';
import { lostWrite } from '../storage/shared-writes.js';
import { AgentHandle } from '../turn/handle.js';
import { activeTurn, running, type Turn } from '../turn/turn.js';

/** The options of `layer()`. */
export interface LayerOptions {
  /** The value of every cell at the start. The default is 0. */
  initial?: number;
  /** In continuous space, the side of a cell. The default is 1. */
  cellSize?: number;
}

/** What a layer can be filled from, such as a picture. It gives the value for each place of a space. */
export interface LayerSource {
  over(space: Space): (place: Place) => number;
}

/**
 * A number for each cell or node of the world: grass, scent, heat. Over a continuous 3D space it is a flat map.
 *
 * @example
 * const scent = layer('scent');
 * act((self) => scent.add(self, 1));
 * const spread = () => { scent.diffuse(0.2); scent.decay(0.01); };
 */
export function layer(name: string, options: LayerOptions = {}): Layer {
  checkName(name, 'A layer');
  checkKeys(options, ['initial', 'cellSize'], 'layer()');
  const { initial = 0, cellSize = 1 } = options;
  inRange(initial, 'The initial value of a layer', -Infinity);
  positive(cellSize, 'The cell size of a layer');
  return declare('layer', new Layer(name, initial, cellSize), [initial, cellSize]);
}

/** What `layer()` makes. Its methods work during a tick. To read a snapshot, use `snapshot.get(layer)`. */
export class Layer {
  private held: LayerStore | undefined;
  private epoch: object | undefined;

  /** @internal */
  constructor(
    /** Its name in a snapshot. */
    readonly name: string,
    /** The value of every cell at the start. */
    readonly initial: number,
    /** The side of a cell, in units of the space. */
    readonly cellSize: number,
  ) {}

  /** The value at a place or an agent. In a simultaneous stage, as at the stage's start. */
  get(at: Located): number {
    const turn = this.turn();
    const held = this.heldIn(turn);
    const cell = cellAt(held.geometry, at);
    if (!turn.store.sequential) held.writes.read(cell, turn);
    else turn.reads?.anything();
    return held.column.seen[cell];
  }

  /** Replaces a cell's value. In a simultaneous stage it is an error if that undoes another agent's change. */
  set(at: Located, value: number): void {
    const turn = this.turn();
    const held = this.heldIn(turn);
    this.put(turn, held, cellAt(held.geometry, at), value);
  }

  /** Adds to a cell. Every agent's addition counts. */
  add(at: Located, amount: number): void {
    const turn = this.turn();
    const held = this.heldIn(turn);
    const cell = cellAt(held.geometry, at);
    if (!turn.store.sequential) held.writes.write(cell, turn);
    held.column.putNumber(cell, held.column.data[cell] + amount);
  }

  /** Gives every cell a value, or the value that a function or a file has for its place. It reads the layer as it was. */
  fill<P extends Place = Vec2>(given: number | ((place: P) => number) | LayerSource): void {
    const turn = this.turn();
    const held = this.heldIn(turn);
    const { geometry, size } = held;
    const value =
      (given as Partial<LayerSource> | undefined)?.over?.(geometry.space) ?? (given as number);
    const values = held.next;
    for (let cell = 0; cell < size; cell++)
      values[cell] = this.checked(
        typeof value === 'function' ? value(geometry.placeOf(cell)) : value,
      );
    for (let cell = 0; cell < size; cell++) this.put(turn, held, cell, values[cell]);
  }

  /**
   * Replaces each cell's value with a function of it, and of the same cell of `other` if that is
   * given. It reads the layers as they were.
   *
   * @example grass.update((height, limit) => Math.min(height + 1, limit), capacity)
   */
  update(next: (value: number) => number): void;
  update(next: (value: number, other: number) => number, other: Layer): void;
  update(next: (value: number, other: number) => number, other?: Layer): void {
    const { column, size, next: values } = this.whole();
    const { data } = column;
    if (other === undefined)
      for (let cell = 0; cell < size; cell++)
        values[cell] = this.checked((next as (value: number) => number)(data[cell]));
    else {
      const beside = this.alike(other);
      for (let cell = 0; cell < size; cell++)
        values[cell] = this.checked(next(data[cell], beside[cell]));
    }
    data.set(values);
    column.sealed = undefined;
  }

  /** Every cell loses the share `rate` of its value. */
  decay(rate: number): void {
    const kept = 1 - inRange(rate, 'The rate of decay', 0, 1);
    const { column, size } = this.whole();
    for (let cell = 0; cell < size; cell++) column.data[cell] *= kept;
    column.sealed = undefined;
  }

  /**
   * Every cell gives the share `rate` of its value to the eight around it, in equal parts. On a
   * graph, or a hexagonal or 3D grid, it gives to those that are one step away. What would leave
   * the world stays in the cell, so the total is kept.
   */
  diffuse(rate: number): void {
    inRange(rate, 'The rate of diffusion', 0, 1);
    const { column, geometry, size } = this.whole();
    const before = column.seal(size);
    column.sealed = undefined;
    diffuse(geometry, before, column.data, rate);
  }

  /** @internal What `snapshot.get` gives. A layer that no stage has used yet has its initial value. */
  $readFrom({
    layers,
    space,
  }: {
    layers: Readonly<Record<string, Raster | undefined>>;
    space: Space;
  }): Raster {
    const stored = layers[this.name];
    if (stored) return stored;
    const geometry = new LayerGeometry(space, this.cellSize);
    return new Raster(geometry, new Float64Array(geometry.size).fill(this.initial));
  }

  /** @internal */
  $around(centre: number, steps: Int32Array): Float64Array {
    if (this.cellSize !== 1)
      fail(`Layer "${this.name}" has cells of its own. Score a place, and get() its value there.`);
    const turn = this.turn();
    const held = this.heldIn(turn);
    if (turn.store.sequential) turn.reads?.anything();
    else for (const step of steps) held.writes.read(centre + step, turn);
    return held.column.seen;
  }

  private checked(value: number): number {
    return Number.isFinite(value)
      ? value
      : inRange(value, `A cell of layer "${this.name}"`, -Infinity);
  }

  private put(turn: Turn, held: LayerStore, cell: number, value: number): void {
    const { data, seen } = held.column;
    if (!turn.store.sequential && held.writes.write(cell, turn))
      if (value !== data[cell] || (value !== seen[cell] && held.writes.wasRead(cell, turn)))
        fail(lostWrite(`one cell of layer "${this.name}"`, 'add()'));
    held.column.putNumber(cell, value);
  }

  /** The layer's values, for a change to all of them. */
  private whole(): LayerStore {
    const turn = this.turn();
    const held = this.heldIn(turn);
    if (!turn.store.sequential)
      for (let cell = 0; cell < held.size; cell++) held.writes.write(cell, turn);
    return held;
  }

  /** The values of a layer that has the same cells as this one, as `get` gives them. */
  private alike(other: Layer): Float64Array {
    if (!(other instanceof Layer) || other.cellSize !== this.cellSize)
      fail(`After its function, update() of "${this.name}" takes a layer of the same cellSize.`);
    const turn = this.turn();
    const held = other.heldIn(turn);
    if (turn.store.sequential) turn.reads?.anything();
    else for (let cell = 0; cell < held.size; cell++) held.writes.read(cell, turn);
    return held.column.seen;
  }

  private turn(): Turn {
    return running.turn ?? activeTurn(`Layer "${this.name}"`);
  }

  private heldIn({ store }: Turn): LayerStore {
    if (this.epoch !== store.epoch) {
      this.held = own(store.layers.get(this.name) ?? this.addTo(store), this, 'layer');
      this.epoch = store.epoch;
    }
    return this.held as LayerStore;
  }

  private addTo({ space, layers, sequential }: Store): LayerStore {
    const held = new LayerStore(this.name, new LayerGeometry(space, this.cellSize), Raster);
    held.column.data.fill(this.initial);
    held.column.begin(held.size, sequential);
    layers.set(this.name, held);
    return held;
  }
}

const point = new Float64Array(3);

function cellAt(geometry: LayerGeometry, at: Located): number {
  if (at instanceof AgentHandle) return geometry.cellAt(at.$table.pointOf(at.$row, point));
  return geometry.cellOf(placeOf(at));
}
