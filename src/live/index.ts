export { connect, type ConnectOptions, type Live } from './client.js';
export { followBookmark, type Bookmark } from './protocol/bookmark.js';
export { decode, encode } from './protocol/codec.js';
export { agentsOf, frames } from './protocol/frames.js';
export type { Crowd, Frame, FrameLayer, FrameOptions } from './protocol/frames.js';
export type { Mark, Spot } from './marks.js';
export { PROTOCOL } from './protocol/protocol.js';
export type {
  Game,
  GamesFile,
  Inspection,
  Sample,
  Scene,
  Status,
  Update,
} from './protocol/protocol.js';
export type { Request } from './protocol/requests.js';
export { sightFrom, type SightOptions } from './sight.js';
export type { LiveOptions, Watchable } from './hub/live-hub.js';
export { look, view } from './view.js';
export type {
  ChartLook,
  Colour,
  LayerLook,
  LinkLook,
  Look,
  LookOptions,
  Shape,
  View,
  ViewOptions,
} from './view.js';
export { expose, type Port } from './worker.js';
