import type { Random } from '../random.js';
import type { Table } from '../table.js';
import { reserveSlots, turn } from '../turn.js';
import { origin, Space, target, type Index, type Place } from './space.js';

/** A space of numbered cells: a grid, or a graph whose nodes are its cells. */
export abstract class Discrete extends Space {
  /** @internal What to add to the cell at `point` to reach each other cell within `radius`. */
  abstract around(point: Float64Array, radius: number): Int32Array;

  get cells(): number {
    return this.width * this.height;
  }

  /** @internal */
  cellAt(point: Float64Array): number {
    return (point[1] * this.width + point[0]) | 0;
  }

  /** @internal */
  placeOf(cell: number): Place {
    const y = (cell / this.width) | 0;
    return this.placeAt(cell - y * this.width, y, 0);
  }

  randomPlace(random: Random): Place {
    return this.placeOf(random.int(this.cells));
  }

  createIndex(table: Table): Index {
    return new CellIndex(table, this);
  }
}

/** A doubly linked list of rows for each cell. Links hold `row + 1`, so that 0 ends a list. */
class CellIndex implements Index {
  readonly #heads: Int32Array;
  #next = new Int32Array(0);
  #previous = new Int32Array(0);
  #cellOf = new Int32Array(0);
  #highest = 0;
  readonly #point = new Float64Array(3);

  constructor(
    private readonly table: Table,
    private readonly space: Discrete,
  ) {
    this.#heads = new Int32Array(space.cells);
  }

  rebuild(): void {
    for (let link = 1; link <= this.#highest; link++) this.#heads[this.#cellOf[link]] = 0;
    this.#highest = 0;
    for (let row = 0; row < this.table.visible; row++)
      if (this.table.isVisible(row)) this.insert(row);
  }

  insert(row: number): void {
    if (row + 1 >= this.#next.length) this.#grow();
    this.#highest = row + 1;
    this.#link(row + 1, this.space.cellAt(this.table.locate(row, this.#point)));
  }

  remove(row: number): void {
    const next = this.#next[row + 1];
    const previous = this.#previous[row + 1];
    this.#previous[next] = previous;
    if (previous) this.#next[previous] = next;
    else this.#heads[this.#cellOf[row + 1]] = next;
  }

  move(row: number): void {
    this.remove(row);
    this.#link(row + 1, this.space.cellAt(target));
  }

  gather(except: number): number {
    const centre = this.space.cellAt(origin);
    const heads = this.#heads;
    const next = this.#next;
    reserveSlots(this.table.visible + 1);
    const { rows } = turn;
    let slot = turn.end;
    for (let link = heads[centre]; link !== 0; link = next[link])
      if (link - 1 !== except) rows[slot++] = link - 1;
    if (origin[3] < 1) return slot - turn.end;
    const steps = this.space.around(origin, origin[3]);
    if (this.space.exclusive)
      for (let i = 0; i < steps.length; i++) {
        const link = heads[centre + steps[i]];
        rows[slot] = link - 1;
        slot += +(link !== 0);
      }
    else
      for (let i = 0; i < steps.length; i++)
        for (let link = heads[centre + steps[i]]; link !== 0; link = next[link])
          rows[slot++] = link - 1;
    return slot - turn.end;
  }

  #link(link: number, cell: number): void {
    const head = this.#heads[cell];
    this.#next[link] = head;
    this.#previous[link] = 0;
    this.#previous[head] = link;
    this.#heads[cell] = link;
    this.#cellOf[link] = cell;
  }

  #grow(): void {
    const grown = (links: Int32Array): Int32Array<ArrayBuffer> => {
      const copy = new Int32Array(this.table.capacity + 1);
      copy.set(links);
      return copy;
    };
    this.#next = grown(this.#next);
    this.#previous = grown(this.#previous);
    this.#cellOf = grown(this.#cellOf);
  }
}
