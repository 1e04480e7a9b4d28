import { fail, inRange } from '../../base/errors.js';
import { asin, atan2, cos, sin } from '../../base/math.js';
import { add, distance, dot, length, scale, type Vec2, type Vec3 } from '../../base/vec.js';
import type { Coordinates, Projection } from '../../world/space/basemap.js';

/** WGS 84: the equator's radius in metres, and the square of the poles' over the square of that. */
const RADIUS = 6378137;
const SQUASH = 0.9933056200098587;
const DEGREE = Math.PI / 180;
/** The cosine of the furthest angle from the centre, which is about 5,000 km. */
const FURTHEST = 0.707;
/** A side may stray from its true course by this many metres, or by this share of its length. */
const STRAY = 0.2;
const STRAY_SHARE = 1e-5;
/** A side of fewer degrees than this never strays so far. */
const SHORT_SIDE = 0.01;

/**
 * An azimuthal projection. A point of the ellipsoid is dropped onto the plane that touches the centre,
 * and then moved out from the chord's length to the arc's.
 */
export function localProjection(centre: Coordinates): Projection {
  const [longitude, latitude] = radiansOf(centre);
  const up = normalAt(centre);
  const east = { x: -sin(longitude), y: cos(longitude), z: 0 };
  const north = { x: -sin(latitude) * east.y, y: sin(latitude) * east.x, z: cos(latitude) };
  const origin = surfaceAt(up);
  return {
    project(coordinates) {
      const normal = normalAt(coordinates);
      if (dot(normal, up) < FURTHEST)
        fail(
          `Longitude ${coordinates.longitude}, latitude ${coordinates.latitude} is over 5,000 km from the ` +
            `map's centre, at ${+centre.longitude.toFixed(3)}, ${+centre.latitude.toFixed(3)}. ` +
            'Check that the two are not swapped, or leave far features out with geography(file, { where }).',
        );
      const way = add(surfaceAt(normal), origin, -1);
      const flat = { x: dot(way, east), y: dot(way, north) };
      const sine = length(flat) / RADIUS;
      return scale(flat, sine > 0 ? asin(sine) / sine : 1);
    },
    unproject(place: Vec2) {
      const arc = length(place) / RADIUS;
      const { x, y } = scale(place, arc > 0 ? sin(arc) / arc : 1);
      const above = add(add(origin, east, x), north, y);
      // The nearer root of the quadratic for where the line along `up` meets the ellipsoid.
      const [a, b, c] = [
        stretched(up, up),
        stretched(above, up),
        stretched(above, above) - RADIUS * RADIUS,
      ];
      const point = add(above, up, -c / (b + Math.sqrt(b * b - a * c)));
      const level = SQUASH * length({ x: point.x, y: point.y });
      return {
        longitude: atan2(point.y, point.x) / DEGREE,
        latitude: atan2(point.z, level) / DEGREE,
      };
    },
  };
}

/**
 * Projects a line whose points are degrees, with the longitude as x. A side in GeoJSON is straight in
 * degrees, so a long one, such as a border along a parallel, is halved until it follows its curve.
 */
export function projectPath(projection: Projection, points: readonly Vec2[]): Vec2[] {
  const project = ({ x, y }: Vec2): Vec2 => projection.project({ longitude: x, latitude: y });
  const path: Vec2[] = [];
  // Each step is the same from either end, so that neighbours keep the side that they share.
  const halve = (a: Vec2, b: Vec2, from: Vec2, to: Vec2, slack?: number): void => {
    const across = Math.abs(a.x - b.x);
    if (Math.max(across, Math.abs(a.y - b.y)) < SHORT_SIDE) return;
    slack ??= Math.max(STRAY, STRAY_SHARE * distance(from, to));
    const middle = scale(add(a, b), 0.5);
    if (across > 180) middle.x += middle.x > 0 ? -180 : 180;
    const via = project(middle);
    if (distance(via, scale(add(from, to), 0.5)) <= slack) return;
    halve(a, middle, from, via, slack);
    path.push(via);
    halve(middle, b, via, to, slack);
  };
  points.forEach((point, i) => {
    const to = project(point);
    if (i > 0) halve(points[i - 1], point, path[path.length - 1], to);
    path.push(to);
  });
  return path;
}

/** The middle of the least box round some places, which may lie across the 180th meridian. */
export function middleOf(places: Iterable<Coordinates>): Coordinates {
  let [west, east, south, north] = [Infinity, -Infinity, Infinity, -Infinity];
  let first: number | undefined;
  for (const { longitude, latitude } of places) {
    first ??= longitude;
    const near = longitude - 360 * Math.round((longitude - first) / 360);
    [west, east] = [Math.min(west, near), Math.max(east, near)];
    [south, north] = [Math.min(south, latitude), Math.max(north, latitude)];
  }
  const middle = (west + east) / 2;
  return { longitude: middle - 360 * Math.round(middle / 360), latitude: (south + north) / 2 };
}

const radiansOf = ({ longitude, latitude }: Coordinates): number[] => [
  inRange(longitude, 'A longitude', -180, 360) * DEGREE,
  inRange(latitude, 'A latitude', -90, 90) * DEGREE,
];

function normalAt(coordinates: Coordinates): Vec3 {
  const [longitude, latitude] = radiansOf(coordinates);
  const level = cos(latitude);
  return { x: level * cos(longitude), y: level * sin(longitude), z: sin(latitude) };
}

/** The point of the ellipsoid that has this normal, from the Earth's centre. */
function surfaceAt({ x, y, z }: Vec3): Vec3 {
  const reach = RADIUS / Math.sqrt(1 - (1 - SQUASH) * z * z);
  return { x: reach * x, y: reach * y, z: reach * SQUASH * z };
}

/** The dot product once the ellipsoid is stretched to a sphere. */
const stretched = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + (a.z * b.z) / SQUASH;
