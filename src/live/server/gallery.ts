import { checkKeys, fail, suggest } from '../../base/errors.js';
import { LiveHub, type Exhibit } from '../hub/live-hub.js';
import { previewOf } from '../thread/preview.js';
import type { Host } from '../thread/supervisor.js';
import { hostFile, previewFile } from './file-host.js';
import { hostHub } from './hub-host.js';
import { openSite, SERVER_KEYS, type Server, type ServerOptions } from './site.js';

/**
 * Serves a page of models to choose from. Each loads when it is first asked for. One that is given
 * by the address of its file runs in a thread of its own, and again after each edit.
 *
 * @example serveGallery({ meadow: new URL('meadow.ts', import.meta.url) })
 */
export async function serveGallery(
  exhibits: Readonly<Record<string, URL | (() => Exhibit | Promise<Exhibit>)>>,
  options: ServerOptions = {},
): Promise<Server> {
  checkKeys(options, SERVER_KEYS, 'serveGallery()');
  const models = Object.keys(exhibits);
  /** Keeps what `make` gives for each model. What fails is tried again, since it may be mended. */
  const once = <T>(make: (source: (typeof exhibits)[string]) => Promise<T>) => {
    const made = new Map<string, Promise<T>>();
    const get = (name: string): Promise<T> => {
      if (!models.includes(name)) fail(`There is no model "${name}". ${suggest(name, models)}`);
      const result = made.get(name) ?? make(exhibits[name]);
      made.set(name, result);
      result.catch(() => made.delete(name));
      return result;
    };
    return { made, get };
  };
  const hosts = once(async (source): Promise<Host> => {
    if (source instanceof URL) return hostFile({ model: source.href }, {});
    const { model, view } = await source();
    return hostHub(new LiveHub(model, { view }));
  });
  const previews = once(async (source) =>
    source instanceof URL ? previewFile({ model: source.href }) : previewOf(await source()),
  );
  const close = (): void => {
    for (const host of hosts.made.values()) host.then((each) => each.close()).catch(() => {});
  };
  const content = { models, host: hosts.get, preview: previews.get, close };
  return openSite(content, options, models.join());
}
