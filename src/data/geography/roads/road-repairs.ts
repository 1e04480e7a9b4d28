/** What real road files need before agents can get everywhere on them. */
import type { Vec2 } from '../../../base/vec.js';
import { stretchesOf } from '../geojson.js';
import {
  across,
  RoadNetwork,
  TOUCH,
  type RoadEdge,
  type Foot,
  type Stretch,
} from './road-network.js';

/** Joins each dead end to the nearest other line within `reach`, as whoever drew it meant. */
export function withEndsJoined(network: RoadNetwork, reach: number): RoadNetwork {
  const cuts = new Map<RoadEdge, Foot[]>();
  const joins: Stretch[] = [];
  network.meeting.forEach(([{ line }, second], node) => {
    if (second) return;
    const end = network.nodes[node];
    const [foot] = network
      .within(end, reach + TOUCH)
      .filter(({ edge }) => edge.line !== line)
      .sort((a, b) => a.distance - b.distance);
    if (!foot) return;
    const point = foot.distance <= TOUCH && foot.share % 1 > 0 ? end : foot.point;
    cuts.set(foot.edge, [...(cuts.get(foot.edge) ?? []), { ...foot, point }]);
    joins.push(...along([end, point], { oneWay: false, line }));
  });
  if (cuts.size === 0) return network;
  const pieces = network.edges.flatMap((edge): Stretch[] => {
    const points = cuts
      .get(edge)
      ?.sort((a, b) => a.share - b.share)
      .map(({ point }) => point);
    return points ? along([edge.from, ...points, edge.to], edge) : [edge];
  });
  return new RoadNetwork(pieces.concat(joins));
}

const along = (points: Vec2[], { oneWay, line }: Pick<Stretch, 'oneWay' | 'line'>): Stretch[] =>
  stretchesOf(points).map((ends) => ({ ...ends, oneWay, line }));

/** The edges of the longest part in which every node can be reached from every other, by Kosaraju's algorithm. */
export function largestPart({ nodes, edges, meeting }: RoadNetwork): RoadEdge[] {
  const finished: number[] = [];
  const tried = new Int32Array(nodes.length).fill(-1);
  nodes.forEach((_, root) => {
    if (tried[root] >= 0) return;
    tried[root] = 0;
    for (const path = [root]; path.length > 0;) {
      const node = path[path.length - 1];
      const edge = meeting[node][tried[node]++] as RoadEdge | undefined;
      const next = edge ? across(edge, node) : -1;
      if (!edge) finished.push(path.pop() as number);
      else if (next >= 0 && tried[next] < 0) {
        tried[next] = 0;
        path.push(next);
      }
    }
  });
  const parts = new Int32Array(nodes.length).fill(-1);
  for (const root of finished.reverse()) {
    if (parts[root] >= 0) continue;
    parts[root] = root;
    const reached = [root];
    for (const node of reached)
      for (const edge of meeting[node]) {
        const before = across(edge, node, true);
        if (before < 0 || parts[before] >= 0) continue;
        parts[before] = root;
        reached.push(before);
      }
  }
  const inner = edges.filter(({ start, end }) => parts[start] === parts[end]);
  const lengths = new Float64Array(nodes.length);
  for (const { start, length } of inner) lengths[parts[start]] += length;
  const largest = lengths.reduce((best, length, part) => (length > lengths[best] ? part : best), 0);
  return inner.filter(({ start }) => parts[start] === largest);
}
