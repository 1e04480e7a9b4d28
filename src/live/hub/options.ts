/** What `serve()` and `expose()` take. */
import type { Observable } from 'rxjs';
import type { Commands, Model } from '../../streams/run/model.js';
import type { Checkpoint } from '../../streams/run/checkpoint-format.js';
import type { Run } from '../../streams/run/run.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { FrameOptions } from '../protocol/frames.js';
import type { Game } from '../protocol/protocol.js';
import type { View } from '../view/view.js';

/** What can be served. Viewers can restart a model, pause and step a run, and only watch a `world$`. */
export type Watchable<
  P = Record<string, unknown>,
  M extends string = string,
  C extends Commands = Commands,
> = Model<P, M, C> | Run<P, M, C> | Observable<Snapshot>;

/** One entry of a gallery. */
export interface ModelWithView {
  /** The model that the entry runs. */
  readonly model: Model;
  /** How it looks. Without a view, it gets the default look. */
  readonly view?: View;
}

/** How a model, a run or a stream is shown. */
export interface LiveOptions<P = Record<string, unknown>> extends FrameOptions {
  /** How it looks, from `view()`. Without one, it gets the default look. */
  view?: View;
  /** The seed of a model's first run. By default one is generated. */
  seed?: string | number;
  /** The parameters of a model's first run. The others come from the view, and then from the model. */
  params?: Partial<P>;
  /** A saved game or a checkpoint for a model to run again, in place of `seed` and `params`. */
  replay?: Game | Checkpoint;
  /** Whether it waits for `play`. By default a model starts with its first viewer. */
  paused?: boolean;
}

export const LIVE_KEYS = ['view', 'seed', 'params', 'replay', 'paused', 'include'];
