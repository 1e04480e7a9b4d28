import { checkKeys, fail, suggest } from '../../base/errors.js';
import type { ModelWithView } from '../hub/options.js';
import { previewOf } from '../thread/preview.js';
import type { Endpoint } from '../protocol/endpoint.js';
import { fileEndpoint, previewFile } from './file-endpoint.js';
import { hubEndpoint } from './hub-endpoint.js';
import { startServer, SERVER_KEYS, type Server, type ServerOptions } from './http-server.js';

/**
 * Serves a page of models to choose from. Each loads when it is first asked for. One that is given
 * by the address of its file runs in a thread of its own, and again after each edit.
 *
 * @example serveGallery({ meadow: new URL('meadow.ts', import.meta.url) })
 */
export async function serveGallery(
  sources: Readonly<Record<string, URL | (() => ModelWithView | Promise<ModelWithView>)>>,
  options: ServerOptions = {},
): Promise<Server> {
  checkKeys(options, SERVER_KEYS, 'serveGallery()');
  const models = Object.keys(sources);
  /** Keeps what `make` gives for each model. What fails is tried again, since it may be mended. */
  const once = <T>(make: (source: (typeof sources)[string]) => Promise<T>) => {
    const made = new Map<string, Promise<T>>();
    const get = (name: string): Promise<T> => {
      if (!models.includes(name)) fail(`There is no model "${name}". ${suggest(name, models)}`);
      const result = made.get(name) ?? make(sources[name]);
      made.set(name, result);
      result.catch(() => made.delete(name));
      return result;
    };
    return { made, get };
  };
  const endpoints = once(async (source): Promise<Endpoint> => {
    if (source instanceof URL) return fileEndpoint({ model: source.href }, {});
    const { model, view } = await source();
    return hubEndpoint(model, { view });
  });
  const previews = once(async (source) =>
    source instanceof URL ? previewFile({ model: source.href }) : previewOf(await source()),
  );
  const close = (): void => {
    for (const endpoint of endpoints.made.values())
      endpoint.then((each) => each.close()).catch(() => {});
  };
  const content = { models, endpoint: endpoints.get, preview: previews.get, close };
  return startServer(content, options, models.join());
}
