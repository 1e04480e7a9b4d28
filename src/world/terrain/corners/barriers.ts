/** Lines inside the shapes, which no route can cross, cut so that none crosses another. */
import { fromAngle, add, type Vec2 } from '../../../base/vec.js';
import { TAU } from '../../../base/math.js';
import { BoxTree, type Box } from '../box-tree.js';
import { SKIN } from '../piece.js';
import { outlines, type Shape } from '../shapes.js';

type Line = readonly [Vec2, Vec2];

interface Barriers {
  /** The x and y of each vertex. */
  readonly coordinates: number[];
  readonly edges: [from: number, to: number][];
}

const HEXAGON = Array.from({ length: 6 }, (_, i) => (i * TAU) / 6);

export function barriersOf(shapes: readonly Shape[]): Barriers {
  const lines = shapes.flatMap(linesOf);
  const coordinates: number[] = [];
  const ids = new Map<string, number>();
  const vertex = ({ x, y }: Vec2): number => {
    const key = `${Math.round(x / SKIN)},${Math.round(y / SKIN)}`;
    if (!ids.has(key)) ids.set(key, coordinates.push(x, y) / 2 - 1);
    return ids.get(key) as number;
  };
  const cuts = lines.map(([from, to]) => [
    { share: 0, id: vertex(from) },
    { share: 1, id: vertex(to) },
  ]);
  const boxes = lines.map(boxAround);
  const tree = new BoxTree([...lines.keys()], (i) => boxes[i]);
  const cut = (i: number, point: Vec2): void => {
    const share = along(lines[i], point);
    if (share > 0 && share < 1) cuts[i].push({ share, id: vertex(point) });
  };
  lines.forEach((line, i) => {
    for (const j of tree.within(...boxes[i])) {
      if (j === i) continue;
      const [from, to] = lines[j];
      const [a, b] = [beside(line, from), beside(line, to)];
      if (Math.abs(a) <= SKIN) cut(i, from);
      if (Math.abs(b) <= SKIN) cut(i, to);
      if (j < i || !parted(a, b) || !parted(beside(lines[j], line[0]), beside(lines[j], line[1])))
        continue;
      const crossing = add(from, add(to, from, -1), a / (a - b));
      cut(i, crossing);
      cut(j, crossing);
    }
  });
  const edges = cuts.flatMap((stops) =>
    stops
      .sort((a, b) => a.share - b.share)
      .flatMap(({ id }, i): Barriers['edges'] =>
        i > 0 && id !== stops[i - 1].id ? [[stops[i - 1].id, id]] : [],
      ),
  );
  return { coordinates, edges };
}

function linesOf(shape: Shape): Line[] {
  const round = (points: readonly Vec2[]): Line[] =>
    points.map((point, i) => [point, points[(i + 1) % points.length]]);
  if (shape.type === 'wall') return [[shape.from, shape.to]];
  if (shape.type === 'polygon') return outlines(shape).flatMap(round);
  const { centre, radius } = shape;
  return centre.z ? [] : round(HEXAGON.map((angle) => add(centre, fromAngle(angle, radius))));
}

const boxAround = ([a, b]: Line): Box => [
  Math.min(a.x, b.x) - SKIN,
  Math.min(a.y, b.y) - SKIN,
  Math.max(a.x, b.x) + SKIN,
  Math.max(a.y, b.y) + SKIN,
];

/** How far a point lies to the left of a line. */
function beside([a, b]: Line, { x, y }: Vec2): number {
  const [across, up] = [b.x - a.x, b.y - a.y];
  return (across * (y - a.y) - up * (x - a.x)) / Math.sqrt(across * across + up * up);
}

/** The share of a line's length at which a point lies. */
function along([a, b]: Line, { x, y }: Vec2): number {
  const [across, up] = [b.x - a.x, b.y - a.y];
  return (across * (x - a.x) + up * (y - a.y)) / (across * across + up * up);
}

const parted = (a: number, b: number): boolean =>
  (a > SKIN && b < -SKIN) || (a < -SKIN && b > SKIN);
