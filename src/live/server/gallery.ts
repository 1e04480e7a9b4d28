import type { Model } from '../../streams/run/model.js';
import { checkKeys, fail, suggest } from '../../base/errors.js';
import { frameOf } from '../protocol/frames.js';
import type { Update } from '../protocol/protocol.js';
import { LiveHub } from '../hub/live-hub.js';
import type { View } from '../view.js';
import { openSite, SERVER_KEYS, type Server, type ServerOptions } from './site.js';

export interface Exhibit {
  readonly model: Model;
  readonly view?: View;
}

const CLIP_FRAMES = 40;
const CLIP_SECONDS = 3;
const CLIP_BUDGET_MS = 800;

/**
 * Serves a page of models to choose from. Each loads when it is first asked for.
 *
 * @example serveGallery({ meadow: async () => ({ model: (await import('./meadow.js')).default }) })
 */
export async function serveGallery(
  exhibits: Readonly<Record<string, () => Exhibit | Promise<Exhibit>>>,
  options: ServerOptions = {},
): Promise<Server> {
  checkKeys(options, SERVER_KEYS, 'serveGallery()');
  const models = Object.keys(exhibits);
  const opened: LiveHub[] = [];
  const open = async (name: string, seed?: string): Promise<LiveHub> => {
    if (!models.includes(name)) fail(`There is no model "${name}". ${suggest(name, models)}`);
    const { model, view } = await exhibits[name]();
    return new LiveHub(model, { view, seed });
  };
  const once = <T>(make: (name: string) => Promise<T>): ((name: string) => Promise<T>) => {
    const made = new Map<string, Promise<T>>();
    return (name) => {
      const result = made.get(name) ?? make(name);
      if (models.includes(name)) made.set(name, result);
      return result;
    };
  };
  const hub = once(async (name) => opened[opened.push(await open(name)) - 1]);
  const preview = once(async (name) => clipOf(await open(name, 'preview')));
  const close = (): void => opened.forEach((each) => each.close());
  return openSite({ models, hub, preview, close }, options);
}

/** The first few seconds of a run, for its card. */
function clipOf(hub: LiveHub): Update[] {
  const { current } = hub;
  const { run, scene } = current;
  const deadline = performance.now() + CLIP_BUDGET_MS;
  const clip: Update[] = [];
  while (run && !run.done && clip.length < CLIP_FRAMES && performance.now() < deadline) {
    const ticks = Math.ceil((CLIP_SECONDS * scene.speed) / run.definition.step / CLIP_FRAMES);
    const snapshot = run.step(ticks);
    const dress = current.styler.dress(snapshot);
    clip.push({ status: current.status, frame: frameOf(snapshot), dress });
  }
  hub.close();
  return [{ scene, status: current.status }, ...clip];
}
