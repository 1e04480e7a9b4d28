/**
 * Shortest routes along roads. A walker asks again in every tick, so the
 * costs along each route are kept. What is kept never changes an answer: costs are whole numbers,
 * so they are exact, and of equal ways the first at each node is taken.
 */
import type { Vec2 } from '../../../base/vec.js';
import { distance } from '../../../base/vec.js';
import { across, TOUCH, type Foot, type RoadNetwork } from './road-network.js';
import { costOf, RoadSearch } from './road-search.js';

/** The most costs that are kept, which take about 100 MB, and how many of them a bare goal counts as. */
const MAX_KEPT = 3_000_000;
const GOAL_SIZE = 40;

/** A node at which a route joins or leaves the network, and the cost between it and the foot. */
interface Access {
  readonly node: number;
  readonly cost: number;
  readonly point: Vec2;
}

interface Goal {
  readonly feet: readonly Foot[];
  readonly accesses: readonly Access[];
  /** From each node of the routes found so far. */
  readonly costs: Map<number, number>;
}

/** Finds routes on one network, and caches their costs by goal. */
export class RoadRouter {
  readonly #goals = new Map<string, Goal>();
  #kept = 0;
  #search: RoadSearch | undefined;

  constructor(private readonly network: RoadNetwork) {}

  /** Straight to the nearest road, along the roads, and straight from them to `to`. */
  waypoints(from: Vec2, to: Vec2): Iterable<Vec2> | undefined {
    const goal = this.#goal(to);
    const feet = this.network.nearest(from);
    for (const foot of feet)
      for (const last of goal.feet) {
        if (distance(foot.point, last.point) <= TOUCH) return [to];
        if (foot.edge === last.edge && (foot.share < last.share || !foot.edge.oneWay))
          return distinct(from, [foot.point, last.point], to);
      }
    const accesses = feet.flatMap((foot) => accessesOf(foot, false));
    if (accesses.some(({ node }) => !goal.costs.has(node))) this.#find(goal, accesses);
    const total = ({ node, cost }: Access): number => cost + (goal.costs.get(node) as number);
    const first = accesses.reduce((best, access) => (total(access) < total(best) ? access : best));
    return total(first) < Infinity ? distinct(from, this.#follow(first, goal), to) : undefined;
  }

  *#follow(first: Access, goal: Goal): Iterable<Vec2> {
    const costAt = (node: number): number | undefined => goal.costs.get(node);
    yield first.point;
    let last = first.node;
    for (let node = last; node >= 0; node = this.#next(node, goal, costAt))
      yield this.network.nodes[(last = node)];
    yield (exitAt(goal, last, costAt(last)) as Access).point;
  }

  /** The node after this one on the way, or −1 if the way leaves for the goal here. */
  #next(node: number, goal: Goal, costAt: (node: number) => number | undefined): number {
    const cost = costAt(node) as number;
    if (exitAt(goal, node, cost)) return -1;
    for (const edge of this.network.meeting[node]) {
      const next = across(edge, node);
      if (next >= 0 && costAt(next) === cost - costOf(edge.length)) return next;
    }
    return -1;
  }

  #goal(to: Vec2): Goal {
    const key = `${to.x} ${to.y}`;
    let goal = this.#goals.get(key);
    if (goal) return goal;
    for (const [oldest, { costs }] of this.#goals) {
      if (this.#kept <= MAX_KEPT) break;
      this.#goals.delete(oldest);
      this.#kept -= costs.size + GOAL_SIZE;
    }
    const feet = this.network.nearest(to);
    goal = { feet, accesses: feet.flatMap((foot) => accessesOf(foot, true)), costs: new Map() };
    this.#goals.set(key, goal);
    this.#kept += GOAL_SIZE;
    return goal;
  }

  /** Keeps the costs along the way from each of `starts`, which lie close together. */
  #find(goal: Goal, starts: readonly Access[]): void {
    const search = (this.#search ??= new RoadSearch(this.network));
    const { costAt } = search;
    search.start(goal.accesses, starts[0].node);
    for (const { node } of starts) search.settle(node);
    for (let { node } of starts)
      while (node >= 0 && !goal.costs.has(node)) {
        goal.costs.set(node, costAt(node));
        this.#kept++;
        node = costAt(node) < Infinity ? this.#next(node, goal, costAt) : -1;
      }
  }
}

const exitAt = ({ accesses }: Goal, node: number, cost: number | undefined): Access | undefined =>
  accesses.find((access) => access.node === node && access.cost === cost);

/** The ends of a foot's edge that can be driven to from it, or with `arriving` driven from. */
function accessesOf({ edge, share, point }: Foot, arriving: boolean): Access[] {
  if (share % 1 === 0) return [{ node: share ? edge.end : edge.start, cost: 0, point }];
  const access = (end: 'start' | 'end', part: number): Access => ({
    node: edge[end],
    cost: costOf(part * edge.length),
    point,
  });
  const [behind, ahead] = [access('start', share), access('end', 1 - share)];
  return edge.oneWay ? [arriving ? behind : ahead] : [behind, ahead];
}

/** The points between two places, without those that repeat the one before, and then `to`. */
function* distinct(from: Vec2, points: Iterable<Vec2>, to: Vec2): Iterable<Vec2> {
  let last = from;
  for (const point of points)
    if (distance(point, last) > TOUCH && distance(point, to) > TOUCH) yield (last = point);
  yield to;
}
