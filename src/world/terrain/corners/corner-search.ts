import { Frontier } from '../../../base/frontier.js';
import { length } from '../../../base/vec.js';
import type { CornerGraph, Stop } from './corner-graph.js';

/** The ways from every corner to one goal. */
interface FlowField {
  readonly lengths: Float64Array;
  /** The corner after each: −1 for the goal, or `TIED` if another way is about as short. */
  readonly next: Int32Array;
}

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
  #fields = 0;
  /** For each corner, the corners that have a leg to it, each followed by that leg's length. */
  #arrivals: number[][] | undefined;

  constructor(private readonly graph: CornerGraph) {
    this.#frontier = new Frontier(graph.corners.length + 1);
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
    const wraps = graph.space?.wrap;
    const offer = (id: number, parent: number, cost: number): void => {
      if (!(cost < frontier.toBeat(id))) return;
      const at = id === end ? goal : corners[id];
      const [x, y, z] = [goal.x - at.x, goal.y - at.y, goal.z - at.z];
      const rest = wraps ? length(graph.offset(at, goal)) : Math.sqrt(x * x + y * y + z * z);
      frontier.reach(id, parent, cost, cost + rest);
    };
    const lasts = new Set(graph.around(goal));
    frontier.restart();
    for (const id of graph.around(start)) offer(id, -1, graph.lengthTo(start, id));
    const direct = graph.leg(start, goal);
    if (direct) offer(end, -1, length(direct));
    for (let id = frontier.next(); id >= 0; id = frontier.next()) {
      if (id === end) return frontier.pathTo(end).slice(0, -1);
      tally.work++;
      const cost = frontier.costs[id];
      const { ends, lengths } = graph.legsFrom(id);
      for (let i = 0; i < ends.length; i++) offer(ends[i], id, cost + lengths[i]);
      const last = lasts.has(id) && graph.leg(corners[id], goal);
      if (last) offer(end, id, cost + length(last));
    }
    return undefined;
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
      const last = graph.isOpen(id) && graph.leg(corners[id], goal);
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
    const hopes = [...graph.around(start)]
      .filter((id) => lengths[id] < Infinity && graph.mayJoin(start, graph.corners[id]))
      .map((id) => ({ id, least: length(graph.offset(start, graph.corners[id])) + lengths[id] }))
      .sort((a, b) => a.least - b.least);
    let [first, best] = [-1, Infinity];
    for (const { id, least } of hopes) {
      if (least > best + tieAt(best)) break;
      const total = graph.lengthTo(start, id) + lengths[id];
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
  graph.corners.forEach((_, id) => {
    if (!graph.isOpen(id)) return;
    const { ends, lengths } = graph.legsFrom(id);
    ends.forEach((to, i) => arrivals[to].push(id, lengths[i]));
  });
  return arrivals;
}
