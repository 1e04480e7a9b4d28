export { connect, type ConnectOptions, type Live } from './client.js';
export { decode, encode } from './codec.js';
export { agentsOf, frames } from './frames.js';
export type { Crowd, Frame, FrameLayer, FrameOptions } from './frames.js';
export { PROTOCOL } from './protocol.js';
export type { Game, GamesFile, Inspection, Sample, Scene, Status, Update } from './protocol.js';
export type { Request } from './requests.js';
export { sightFrom, type SightOptions } from './sight.js';
export type { LiveOptions, Watchable } from './studio/studio.js';
export { look, view } from './view.js';
export type {
  Colour,
  LayerLook,
  Look,
  LookOptions,
  Mark,
  Shape,
  View,
  ViewOptions,
} from './view.js';
export { expose, type Port } from './worker.js';
