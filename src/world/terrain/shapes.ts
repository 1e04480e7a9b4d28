/** Obstacles as plain data. */
import Flatbush from 'flatbush';
import { checkKeys, fail, inRange, positive, show } from '../../base/errors.js';
import { average } from '../../base/lists.js';
import { immutable, isRecord } from '../../base/plain.js';
import { cross, subtract, type Vec2, type Vector } from '../../base/vec.js';
import { checkPoint } from '../space/points.js';

/** A disc. In 3D it is a sphere if its centre has a `z`, and otherwise a pillar. */
export interface Circle {
  readonly type: 'circle';
  readonly centre: Vector;
  readonly radius: number;
}

/** A line with round ends. In 3D it spans the whole depth. */
export interface Wall {
  readonly type: 'wall';
  readonly from: Vec2;
  readonly to: Vec2;
  readonly thickness: number;
}

/** A filled outline, convex or not, that does not cross itself. In 3D it spans the whole depth. */
export interface Polygon {
  readonly type: 'polygon';
  readonly points: readonly Vec2[];
  /** The outlines of open ground inside it, such as a courtyard or an island. */
  readonly holes?: readonly (readonly Vec2[])[];
}

/** An obstacle, as frozen data. */
export type Shape = Circle | Wall | Polygon;

/** A shape as it is written: its fields tell its type, and a wall's thickness is 0 by default. */
export type ShapeInput =
  Optional<Circle, 'type'> | Optional<Wall, 'type' | 'thickness'> | Optional<Polygon, 'type'>;

type Optional<T, K extends keyof T> = Omit<T, K> & Partial<Pick<T, K>>;

/** A checked and frozen copy of `input`. `what` names it in errors. */
export function shapeOf(input: ShapeInput, what: string): Shape {
  const shape = immutable(complete(input, what));
  if (input.type && input.type !== shape.type)
    fail(`${what} has the type ${show(input.type)}, but the fields of a ${shape.type}.`);
  return shape;
}

/** The corners of a polygon's outline and of each hole, in the order that has it on their left. */
export const outlines = ({ points, holes = [] }: Polygon): Vec2[][] => [
  anticlockwise(points),
  ...holes.map((hole) => anticlockwise(hole).reverse()),
];

/** The mean of a shape's points. */
export function middleOf(shape: Shape): Vec2 {
  const points =
    shape.type === 'circle'
      ? [shape.centre]
      : shape.type === 'wall'
        ? [shape.from, shape.to]
        : shape.points;
  const mean = (axis: 'x' | 'y'): number => average(points.map((point) => point[axis]));
  return Object.freeze({ x: mean('x'), y: mean('y') });
}

/** It also drops repeated points. */
function anticlockwise(points: readonly Vec2[]): Vec2[] {
  const corners = points.filter(({ x, y }, i) => {
    const next = points[(i + 1) % points.length];
    return x !== next.x || y !== next.y;
  });
  return doubleArea(corners) < 0 ? corners.reverse() : corners;
}

function complete(input: ShapeInput, what: string): Shape {
  if (!isRecord(input)) return fail(`${what} must be an object, not ${show(input)}.`);
  const flat = (point: Vec2, part: string): Vec2 => {
    const { x, y } = checkPoint(point, `${what}: ${part}`);
    return { x, y };
  };
  if ('points' in input) {
    checkKeys(input, ['type', 'points', 'holes'], what);
    const ring = (given: unknown, part: string): Vec2[] => {
      const list = Array.isArray(given) ? (given as Vec2[]) : [];
      const points = list.map((point, i) => flat(point, `point ${i}${part}`));
      if (doubleArea(points) === 0 && (points.length < 4 || !crossesItself(points)))
        fail(
          `${what} needs three or more points${part} that enclose an area. For a line use { from, to }.`,
        );
      if (crossesItself(anticlockwise(points)))
        fail(`${what} has sides${part} that cross. List its points in order round its edge.`);
      return points;
    };
    const points = ring(input.points, '');
    const holes = Array.from(input.holes ?? [], (hole, i) => ring(hole, ` of hole ${i}`));
    return { type: 'polygon', points, ...(holes.length > 0 && { holes }) };
  }
  if ('from' in input || 'to' in input) {
    checkKeys(input, ['type', 'from', 'to', 'thickness'], what);
    const wall = input as Wall;
    const [from, to] = [flat(wall.from, '"from"'), flat(wall.to, '"to"')];
    if (from.x === to.x && from.y === to.y)
      fail(`${what} is a wall of no length. For a post use { centre, radius }.`);
    const thickness = inRange(wall.thickness ?? 0, `${what}: "thickness"`, 0, Number.MAX_VALUE);
    return { type: 'wall', from, to, thickness };
  }
  checkKeys(input, ['type', 'centre', 'radius', 'from', 'to', 'points'], what);
  const centre: Vector = flat(input.centre, '"centre"');
  if (input.centre.z !== undefined) centre.z = input.centre.z;
  return { type: 'circle', centre, radius: positive(input.radius, `${what}: "radius"`) };
}

function crossesItself(corners: readonly Vec2[]): boolean {
  const side = (i: number): [Vec2, Vec2] => [corners[i], corners[(i + 1) % corners.length]];
  const box = ([a, b]: Vec2[]): [number, number, number, number] => [
    Math.min(a.x, b.x),
    Math.min(a.y, b.y),
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
  ];
  const parts = ([a, b]: Vec2[], [c, d]: Vec2[]): boolean =>
    cross(subtract(b, a), subtract(c, a)) * cross(subtract(b, a), subtract(d, a)) < 0;
  const sides = new Flatbush(corners.length);
  corners.forEach((_, i) => sides.add(...box(side(i))));
  sides.finish();
  return corners.some((_, i) =>
    sides.search(...box(side(i))).some((j) => parts(side(i), side(j)) && parts(side(j), side(i))),
  );
}

/** Twice the area inside a ring. It is above 0 if the ring runs anticlockwise. */
export const doubleArea = (points: readonly Vec2[]): number =>
  points.reduce(
    (sum, point, i) =>
      sum + cross(subtract(point, points[0]), subtract(points[(i + 1) % points.length], point)),
    0,
  );
