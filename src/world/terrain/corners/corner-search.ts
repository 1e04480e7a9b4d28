import { Frontier } from '../../../base/frontier.js';
import { length } from '../../../base/vec.js';
import type { CornerGraph, Stop } from './corner-graph.js';

/** The ways from every corner to one goal. */
interface FlowField {
  readonly lengths: Float64Array;
  /** The corner after each: −1 for the goal, or `TIED` if another way is about as short. */
  readonly next: Int32Array;
}

const STRIDE = 7;
const TIED = -2;
/** Lengths that differ by less than this may be put in either order by rounding. */
const tieAt = (total: number): number => 1e-10 * total + 1e-8;
const MAX_GOALS = 256;
const MAX_FIELD_CORNERS = 0x200000;

/**
 * Finds the corners on the shortest way between two stops, by A*. A goal that is asked for often
 * gets a flow field. That answers only where one way is plainly the shortest, so it agrees with A*.
 */
export class CornerSearch {
  readonly #frontier: Frontier;
  readonly #goals = new Map<string, { work: number; field?: FlowField }>();
  /** For each corner, and then the goal: its place, its normal, and a little more than its slack, squared. */
  readonly #places: Float64Array;
  #fields = 0;
  /** For each corner, the corners that have a leg to it, each followed by that leg's length. */
  #arrivals: number[][] | undefined;

  constructor(private readonly graph: CornerGraph) {
    this.#frontier = new Frontier(graph.corners.length + 1);
    this.#places = new Float64Array(STRIDE * (graph.corners.length + 1));
    graph.corners.forEach(({ x, y, z, normal, slack }, id) =>
      this.#places.set([x, y, z, normal.x, normal.y, normal.z, 1.001 * slack * slack], STRIDE * id),
    );
  }

  find(start: Stop, goal: Stop): number[] | undefined {
    const { length: corners } = this.graph.corners;
    if (this.#goals.size > MAX_GOALS || this.#fields * corners > MAX_FIELD_CORNERS) {
      this.#goals.clear();
      this.#fields = 0;
    }
    const key = `${goal.x} ${goal.y} ${goal.z}`;
    let known = this.#goals.get(key);
    if (!known) this.#goals.set(key, (known = { work: 0 }));
    if (known.work > 4 * corners) known.field ??= this.#flowField(goal);
    // A field knows nothing of a way with no corner, such as one the long way round a world that wraps.
    const path =
      known.field && !this.graph.leg(start, goal) ? this.#follow(known.field, start) : TIED;
    return path === TIED ? this.#search(start, goal, known) : path;
  }

  #search(start: Stop, goal: Stop, tally: { work: number }): number[] | undefined {
    const { graph } = this;
    const { corners } = graph;
    const frontier = this.#frontier;
    const end = corners.length;
    // A leg to a cramped goal is dear to try, so only the corners in its sight try one.
    const lasts = goal.cramped ? new Set(graph.around(goal)) : undefined;
    this.#places.set([goal.x, goal.y, goal.z], STRIDE * end);
    frontier.restart();
    for (const id of graph.around(start)) this.#offer(id, -1, graph.lengthOf(start, corners[id]));
    this.#offer(end, -1, graph.lengthOf(start, goal));
    for (let id = frontier.next(); id >= 0; id = frontier.next()) {
      if (id === end) return frontier.pathTo(end).slice(0, -1);
      tally.work++;
      const cost = frontier.costs[id];
      const legs = graph.legsFrom(id);
      for (let i = 0; i < legs.length; i += 2) this.#offer(legs[i] | 0, id, cost + legs[i + 1]);
      if (lasts ? lasts.has(id) : graph.space?.wrap || this.#facesGoal(id))
        this.#offer(end, id, cost + graph.lengthOf(corners[id], goal));
    }
    return undefined;
  }

  /** Whether the way to the goal may be a tangent at a corner. It saves reading the corner itself. */
  #facesGoal(id: number): boolean {
    const places = this.#places;
    const [at, goal] = [STRIDE * id, places.length - STRIDE];
    const x = places[goal] - places[at];
    const y = places[goal + 1] - places[at + 1];
    const z = places[goal + 2] - places[at + 2];
    const leaving = x * places[at + 3] + y * places[at + 4] + z * places[at + 5];
    return leaving * leaving <= places[at + 6] * (x * x + y * y + z * z);
  }

  #offer(id: number, parent: number, cost: number): void {
    if (!(cost < this.#frontier.toBeat(id))) return;
    const places = this.#places;
    const { space } = this.graph;
    const goal = places.length - STRIDE;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const apart = places[goal + axis] - places[STRIDE * id + axis];
      const part = space?.wrap ? space.shortest(apart, space.periods[axis]) : apart;
      squared += part * part;
    }
    this.#frontier.reach(id, parent, cost, cost + Math.sqrt(squared));
  }

  /** Dijkstra's search back from the goal. */
  #flowField(goal: Stop): FlowField {
    const { graph } = this;
    const { corners } = graph;
    const frontier = this.#frontier;
    const arrivals = (this.#arrivals ??= arrivalsOf(graph));
    const lengths = new Float64Array(corners.length).fill(Infinity);
    const next = new Int32Array(corners.length);
    const offer = (id: number, onward: number, total: number): void => {
      if (Math.abs(total - lengths[id]) <= tieAt(total)) next[id] = TIED;
      else if (total < lengths[id]) next[id] = onward;
      if (total < frontier.toBeat(id)) frontier.reach(id, onward, (lengths[id] = total), total);
    };
    frontier.restart();
    for (const id of graph.around(goal)) {
      const last = graph.leg(corners[id], goal);
      if (last) offer(id, -1, length(last));
    }
    for (let id = frontier.next(); id >= 0; id = frontier.next())
      for (let i = 0; i < arrivals[id].length; i += 2)
        offer(arrivals[id][i], id, lengths[id] + arrivals[id][i + 1]);
    this.#fields++;
    return { lengths, next };
  }

  #follow({ lengths, next }: FlowField, start: Stop): number[] | undefined | typeof TIED {
    const { graph } = this;
    const candidates = graph
      .around(start)
      .filter((id) => lengths[id] < Infinity)
      .map((id) => ({ id, least: length(graph.offset(start, graph.corners[id])) + lengths[id] }))
      .sort((a, b) => a.least - b.least);
    let [first, best] = [-1, Infinity];
    for (const { id, least } of candidates) {
      if (least > best + tieAt(best)) break;
      const total = graph.lengthOf(start, graph.corners[id]) + lengths[id];
      if (total < Infinity && Math.abs(total - best) <= tieAt(total)) return TIED;
      if (total < best) [first, best] = [id, total];
    }
    const path: number[] = [];
    for (let id = first; id !== -1; id = next[id]) {
      if (id === TIED) return TIED;
      path.push(id);
    }
    return path.length > 0 ? path : undefined;
  }
}

function arrivalsOf(graph: CornerGraph): number[][] {
  const arrivals = graph.corners.map((): number[] => []);
  for (const id of arrivals.keys()) {
    const legs = graph.legsFrom(id);
    for (let i = 0; i < legs.length; i += 2) arrivals[legs[i]].push(id, legs[i + 1]);
  }
  return arrivals;
}
