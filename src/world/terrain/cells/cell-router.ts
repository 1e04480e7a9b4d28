import { like, type Vector } from '../../../base/vec.js';
import type { CellGraph } from './cell-graph.js';
import { CellSearch, NO_WAY, type StepSearch } from './cell-search.js';

/** What is known of the ways to one goal. */
interface Goal {
  /** For each cell where a walker has stood: its route, and how many steps of that lie behind. */
  readonly walkers: Map<number, Progress>;
  /** What the searches for it have cost. */
  work: number;
  field?: Uint8Array;
}

interface Progress {
  /** Absent if there is no way. */
  readonly steps: Uint8Array | undefined;
  readonly taken: number;
}

/** About how many bytes a router may keep, and what one entry of a map takes. */
const BUDGET = 0x2000000;
const ENTRY = 80;
/** The share of the cells that short routes may search, after a change, before tables are made for all of them. */
const UNPREPARED = 1 / 32;

const point = new Float64Array(3);

/**
 * Routes on a grid. It keeps each walker's route. Once the searches for one goal have cost as much as
 * a flow field would, it makes that field, so it never does much over twice the least work possible.
 */
export class CellRouter {
  readonly #general: CellSearch;
  #search: StepSearch;
  /** What the general search may still cost before it pays to prepare the faster one. */
  #allowance: number;
  readonly #goals = new Map<number, Goal>();
  #bytes = 0;

  constructor(
    private readonly graph: CellGraph,
    private readonly faster?: () => StepSearch,
  ) {
    this.#search = this.#general = new CellSearch(graph);
    this.#allowance = graph.grid.cells * UNPREPARED;
  }

  route(from: Vector, to: Vector): Vector[] | undefined {
    const [start, end] = [this.#cellOf(from), this.#cellOf(to)];
    const goal = this.#goalAt(end);
    if (!goal) return undefined;
    if (start === end || goal.field || goal.walkers.has(start)) {
      const walk = this.waypoints(from, to);
      return walk && [...walk];
    }
    const steps = this.#find(goal, start, end);
    if (!steps) return undefined;
    const places = new Array<Vector>(steps.length);
    const { grid, steps: moves } = this.graph;
    if (grid.dimensions === 2 && !grid.wrap && from.z === undefined) {
      let { x, y } = grid.placeOf(start) as Vector;
      for (let i = 0; i < steps.length; i++) {
        const move = moves[y & 1][steps[i]];
        places[i] = { x: (x += move.x), y: (y += move.y) };
      }
    } else
      for (let i = 0, cell = start; i < steps.length; i++)
        places[i] = this.#placeOf((cell = this.graph.neighbour(cell, steps[i])), from);
    return places;
  }

  waypoints(from: Vector, to: Vector): Iterable<Vector> | undefined {
    const [start, end] = [this.#cellOf(from), this.#cellOf(to)];
    const goal = this.#goalAt(end);
    if (!goal) return undefined;
    if (start === end) return [this.#placeOf(end, from)];
    if (goal.field && goal.field[start] !== NO_WAY) return this.#flow(goal.field, start, end, from);
    if (goal.field && !this.graph.isBlocked(start)) return undefined;
    let progress = goal.walkers.get(start);
    if (!progress) {
      const steps = this.#find(goal, start, end);
      progress = { steps: steps && Uint8Array.from(steps), taken: 0 };
      goal.walkers.set(start, progress);
      this.#bytes += 2 * ENTRY + (steps?.length ?? 0);
    }
    return progress.steps && this.#follow(goal, progress.steps, progress.taken, start, from);
  }

  *#flow(field: Uint8Array, start: number, end: number, form: Vector): Iterable<Vector> {
    for (let cell = start; cell !== end;)
      yield this.#placeOf((cell = this.graph.neighbour(cell, field[cell])), form);
  }

  *#follow(
    { walkers }: Goal,
    steps: Uint8Array,
    behind: number,
    start: number,
    form: Vector,
  ): Iterable<Vector> {
    for (let taken = behind, cell = start; taken < steps.length;) {
      cell = this.graph.neighbour(cell, steps[taken++]);
      if (!walkers.has(cell)) {
        walkers.set(cell, { steps, taken });
        this.#bytes += ENTRY;
      }
      yield this.#placeOf(cell, form);
    }
  }

  #find(goal: Goal, start: number, end: number): ArrayLike<number> | undefined {
    if (this.faster && this.#allowance > 0) {
      const steps = this.#general.find(start, end, this.#allowance);
      this.#allowance -= this.#general.work;
      if (this.#allowance > 0) return steps;
      this.#search = this.faster();
    }
    const search = this.graph.isBlocked(start) ? this.#general : this.#search;
    const steps = search.find(start, end);
    goal.work += search.work;
    return steps;
  }

  /** Nothing, if the cell is in an obstacle. */
  #goalAt(cell: number): Goal | undefined {
    if (this.#bytes > BUDGET + 4 * this.graph.grid.cells) {
      this.#goals.clear();
      this.#bytes = 0;
    }
    let goal = this.#goals.get(cell);
    if (!goal) {
      if (this.graph.isBlocked(cell)) return undefined;
      this.#goals.set(cell, (goal = { walkers: new Map(), work: 0, field: undefined }));
      this.#bytes += 4 * ENTRY;
    } else if (!goal.field && goal.work > this.graph.grid.cells) {
      goal.field = this.#search.flowField(cell);
      goal.walkers.clear();
      this.#bytes += goal.field.length;
    }
    return goal;
  }

  #cellOf(place: Vector): number {
    const { grid } = this.graph;
    return grid.cellAt(grid.readGoal(place, point));
  }

  /** A cell's place, with a z if `form` has one. */
  #placeOf(cell: number, form: Vector): Vector {
    const place = this.graph.grid.placeOf(cell) as Vector;
    const alike = (form.z === undefined) === (place.z === undefined);
    return alike ? place : like(form, place.x, place.y, place.z ?? 0);
  }
}
