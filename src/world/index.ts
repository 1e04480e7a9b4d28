export type {
  Agent,
  AgentData,
  Copyable,
  Filter,
  Id,
  Identity,
  Neighbour,
  NeighbourData,
  Query,
  Relation,
  Vantage,
  Verbs,
  World,
} from './agent.js';
export { alarm, type Alarm } from './alarm.js';
export { PincerError } from '../base/errors.js';
export { integer, number, oneOf, vec2, vec3 } from './fields.js';
export type { Field, Values } from './fields.js';
export type { Kind } from './kind.js';
export { layer, type Layer } from './layer/layer.js';
export { links, type Links, type LinksOptions, type Topology } from './links/links.js';
export type { Link } from './links/link-log.js';
export type { Via } from './links/via.js';
export type { Network } from './links/network.js';
export { reference, type AgentValues } from './reference.js';
export * as math from '../base/math.js';
export * as networks from './networks/index.js';
export { memory, numbers, type Memory, type Numbers } from './memory.js';
export { plain, type Plain } from '../base/plain.js';
export type { Population } from './snapshot/population.js';
export { Random } from '../base/random.js';
export type { Raster } from './layer/raster.js';
export { Snapshot, type SnapshotData } from './snapshot/snapshot.js';
export { solid, teleport, type Solid, type SolidOptions } from './solid/solid.js';
export { continuous } from './space/continuous.js';
export { customSpace, type CustomSpaceOptions } from './space/custom.js';
export type { Edge, Graph } from './space/graph.js';
export { graph } from './discrete/graph.js';
export { grid } from './discrete/grid.js';
export type { Place, RayHit, Space, Terrain } from './space/space.js';
export { state, type State } from './state.js';
export {
  type Door,
  level,
  type Level,
  type LevelOptions,
  type Legend,
  type Tile,
  obstacles,
  type Obstacles,
  type ObstacleOptions,
  type Surface,
  type Shape,
  type ShapeInput,
} from './terrain/index.js';
export * as vec from '../base/vec.js';
export type { Vec2, Vec3, Vector } from '../base/vec.js';
export type { Located } from './query/places.js';
export type { WorldEvent } from './storage/store.js';
