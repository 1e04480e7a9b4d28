/** GeoJSON, as a flat list of features in its own coordinates. */
import { at, fail, show } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { parseJson } from '../../base/files/json.js';
import { isRecord } from '../../base/plain.js';
import type { Vec2 } from '../../base/vec.js';
import { textIn, type Data } from '../file.js';
import { boxOf } from './boxes.js';

/** A GeoJSON file, its text, or the object that the text stands for. */
export type GeoData = Data | { readonly type: string };

/** What a file says of a feature besides its shape. */
export type Properties = Readonly<Record<string, unknown>>;

/** Chooses among a file's features. */
export interface FeatureOptions<P> {
  /** Which features to take, by their properties. The default is all. */
  where?: (properties: P) => boolean;
}

/** One thing on a map. A reader of another format would make these. */
export interface Feature<P = Properties> {
  /** Its file and its number there, for errors. */
  readonly place: string;
  readonly id: string;
  readonly properties: P;
  readonly points: Vec2[];
  readonly lines: Vec2[][];
  /** Each is an outline, and then its holes. */
  readonly polygons: Vec2[][][];
}

/** The features of one file. */
export interface Collection {
  readonly name: string;
  readonly features: readonly Feature[];
  /** The code of the coordinate system that the file names, such as `3857` or `CRS84`. */
  readonly system?: string;
}

const MAX_NESTING = 8;

/** The checked features of a GeoJSON file. */
export function readGeoJson(data: GeoData): Collection {
  const parsed = isRecord(data) && 'type' in data;
  const { name, text } = parsed ? { name: 'The GeoJSON', text: '' } : textIn(data, 'The GeoJSON');
  const root = parsed ? data : inFile(name, () => parseGeoJson(text));
  const features = inFile(name, () => featuresIn(root)).map((given, i) => {
    const place = `${name}: feature ${i + 1}`;
    return at(place, () => featureOf(given, place, i));
  });
  return { name, features, system: systemOf(root) };
}

/** RFC 7946 dropped the member `crs`, but GDAL and QGIS still write it. */
function systemOf(root: unknown): string | undefined {
  const { crs } = root as { crs?: { properties?: { name?: unknown } } };
  const name = crs?.properties?.name;
  return typeof name === 'string' ? name.split(/[:/]/).at(-1) : undefined;
}

/** Every point of a feature. */
export const verticesOf = ({ points, lines, polygons }: Feature): Vec2[] =>
  [points, ...lines, ...polygons.flat()].flat();

function parseGeoJson(text: string): unknown {
  // Shapefiles, KML and CSV are what people give in its place.
  if (!/^\s*[{[]/.test(text))
    fail('It is not JSON. Export it as GeoJSON, in one FeatureCollection.');
  return parseJson(text);
}

function featuresIn(root: unknown): unknown[] {
  if (Array.isArray(root)) return root;
  const { type, features } = Object(root) as Properties;
  if (Array.isArray(features)) return features;
  if (type === 'Topology') fail('It is TopoJSON. Convert it to GeoJSON.');
  return typeof type === 'string' && type !== 'FeatureCollection'
    ? [root]
    : fail('It has no "features", so it is not GeoJSON. Export it as a FeatureCollection.');
}

function featureOf(given: unknown, place: string, index: number): Feature {
  if (!isRecord(given)) fail(`it must be an object, not ${show(given)}.`);
  const { id = index + 1, properties, type, geometry } = given;
  const feature: Feature = {
    place,
    id: String(id),
    properties: Object.freeze({ ...(properties as object) }),
    points: [],
    lines: [],
    polygons: [],
  };
  addGeometry(feature, type === 'Feature' || 'geometry' in given ? geometry : given, 0);
  return feature;
}

function addGeometry(feature: Feature, geometry: unknown, depth: number): void {
  if (geometry === null || geometry === undefined) return;
  const { type, coordinates, geometries } = Object(geometry) as Properties;
  if (type === 'GeometryCollection') {
    if (depth === MAX_NESTING)
      fail(`its geometries are nested over ${MAX_NESTING} deep. Flatten them.`);
    return listOf(geometries).forEach((part) => addGeometry(feature, part, depth + 1));
  }
  const [, multi, shape] =
    /^(Multi)?(Point|LineString|Polygon)$/.exec(String(type)) ??
    fail(
      `GeoJSON has no geometry of the type ${show(type)}. Use Point, LineString or Polygon, or their Multi forms.`,
    );
  const given = (multi ? listOf(coordinates) : [coordinates]).map(listOf);
  const parts = given.filter((part) => part.length > 0);
  if (shape === 'Point') for (const part of parts) feature.points.push(pointOf(part));
  else if (shape === 'LineString') for (const part of parts) feature.lines.push(part.map(pointOf));
  else for (const polygon of polygonsOf(parts)) feature.polygons.push(polygon);
}

/** Simplifying leaves rings of under three corners. They hold no ground, so they are left out. */
function polygonsOf(parts: readonly unknown[][]): Vec2[][][] {
  const polygons = parts
    .map((rings) => rings.map(ringOf))
    .filter(([outline]) => outline.length > 0);
  const whole = polygons.filter(([outline]) => outline.length > 2);
  if (whole.length === 0 && polygons.length > 0)
    fail('its polygon has under three corners. Mend or remove it.');
  return whole.map(withHoles);
}

function withHoles([outline, ...others]: Vec2[][]): Vec2[][] {
  const holes = others.filter((ring) => ring.length > 2);
  const [left, bottom, right, top] = boxOf(outline);
  const isWithin = ({ x, y }: Vec2): boolean => x >= left && x <= right && y >= bottom && y <= top;
  // An outline that jumps the 180th meridian has no box to judge by.
  const jumps = left < -90 && right > 90;
  if (!jumps && holes.some((hole) => !hole.some(isWithin)))
    fail('a hole of its polygon lies outside the outline. Save separate parts as a MultiPolygon.');
  return [outline, ...holes];
}

function ringOf(ring: unknown): Vec2[] {
  const points = listOf(ring).map(pointOf);
  const [first, last] = [points[0], points[points.length - 1]];
  if (points.length > 1 && first.x === last.x && first.y === last.y) points.pop();
  return points;
}

function pointOf(point: unknown): Vec2 {
  const [x, y] = listOf(point) as number[];
  if (Number.isFinite(x) && Number.isFinite(y)) return { x, y };
  return fail(
    `a position must be two numbers, [longitude, latitude], not [${show(x)}, ${show(y)}].`,
  );
}

const listOf = (value: unknown): unknown[] =>
  Array.isArray(value)
    ? value
    : fail(
        `its type needs a list where it has ${show(value)}. Check the brackets of its coordinates.`,
      );

/** The steps of a line, but for those that go nowhere. */
export const stretchesOf = (line: readonly Vec2[]): { from: Vec2; to: Vec2 }[] =>
  line
    .slice(1)
    .map((to, i) => ({ from: line[i], to }))
    .filter(({ from, to }) => from.x !== to.x || from.y !== to.y);
