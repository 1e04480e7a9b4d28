/** Agents as Foxglove's `SceneUpdate`: an entity for each kind, a sphere for each agent, and a line for each link. */
import type { Vec3 } from '../../../../base/vec.js';
import type { Network } from '../../../../world/links/network.js';
import type { Population } from '../../../../world/snapshot/population.js';
import type { Graph } from '../../../../world/space/graph.js';
import type { Space } from '../../../../world/space/space.js';
import { widthOf } from '../../../../world/storage/cells.js';
import { PALETTE } from '../palette.js';

/** A time, as Foxglove writes it. */
export interface Stamp {
  readonly sec: number;
  readonly nsec: number;
}

const UNUSED = [
  'metadata',
  'arrows',
  'cubes',
  'cylinders',
  'lines',
  'triangles',
  'texts',
  'models',
];
const EMPTY = Object.fromEntries(UNUSED.map((name) => [name, []]));

/** The message of one snapshot, as JSON. */
export function sceneOf(
  populations: readonly Population[],
  sets: readonly Network[],
  space: Space,
  stamp: Stamp,
): string {
  const entities = populations.map((population, i) => {
    const entity = JSON.stringify({
      timestamp: stamp,
      frame_id: 'world',
      id: population.kind,
      lifetime: { sec: 0, nsec: 0 },
      frame_locked: false,
      ...EMPTY,
      // An entity stays until it is replaced, so links go with one that is always there.
      lines: i === 0 ? linesOf(sets, populations, space) : [],
    });
    const spheres = spheresOf(population, space, PALETTE[i % PALETTE.length]);
    return `${entity.slice(0, -1)},"spheres":[${spheres.join()}]}`;
  });
  return `{"deletions":[],"entities":[${entities.join()}]}`;
}

function spheresOf(population: Population, space: Space, colour: string): string[] {
  const across = space.type === 'continuous' && space.width < Infinity ? space.width / 100 : 0.8;
  const [r, g, b] = [1, 3, 5].map(
    (at) => +(parseInt(colour.slice(at, at + 2), 16) / 255).toFixed(2),
  );
  // All but the position is the same for every sphere, and is written out once.
  const look = JSON.stringify({
    size: { x: across, y: across, z: across },
    color: { r, g, b, a: 1 },
  });
  const rest = `"orientation":{"x":0,"y":0,"z":0,"w":1}},${look.slice(1)}`;
  return pointsOf(population, space).map(
    ({ x, y, z }) => `{"pose":{"position":{"x":${x},"y":${y},"z":${z}},${rest}`,
  );
}

/** In place of Foxglove's `LineType.LINE_LIST`, in which each two points make a line. */
const LINE_LIST = 2;

function linesOf(
  sets: readonly Network[],
  populations: readonly Population[],
  space: Space,
): object[] {
  if (sets.length === 0) return [];
  const places = new Map<unknown, Vec3>();
  for (const population of populations) {
    const ids = population.column('id');
    pointsOf(population, space).forEach((point, row) => places.set(ids[row], point));
  }
  return sets.map((set) => {
    const { from, to } = set.toData();
    const lines = Array.from(from, (id, i) => [places.get(id), places.get(to[i])]);
    return {
      type: LINE_LIST,
      pose: { position: { x: 0, y: 0, z: 0 }, orientation: { x: 0, y: 0, z: 0, w: 1 } },
      thickness: 1,
      scale_invariant: true,
      points: lines.filter((ends) => ends.every(Boolean)).flat(),
      color: { r: 0.5, g: 0.5, b: 0.5, a: 0.6 },
      colors: [],
      indices: [],
    };
  });
}

function pointsOf(population: Population, space: Space): Vec3[] {
  if (!('position' in population.fields)) return [];
  const cells = population.column('position') as Float64Array;
  const width = widthOf(population.fields.position);
  const { layout } = space as Partial<Pick<Graph, 'layout'>>;
  return Array.from({ length: population.size }, (_, row) => {
    const at = row * width;
    if (width > 1) return { x: cells[at], y: cells[at + 1], z: width > 2 ? cells[at + 2] : 0 };
    const node = layout?.[cells[row]] ?? { x: cells[row], y: 0 };
    return { x: node.x, y: node.y, z: node.z ?? 0 };
  });
}
