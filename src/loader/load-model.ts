import { existsSync, readdirSync } from 'node:fs';
import { register } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Model } from '../streams/model.js';
import { fail, suggest } from '../world/errors.js';

const EXAMPLES = new URL('../../examples/', import.meta.url);
const exampleUrl = (name: string): URL => new URL(`${name}/model.js`, EXAMPLES);

/** The names of the examples that ship with Pincer. */
export const exampleNames = (): string[] =>
  readdirSync(EXAMPLES).filter((name) => existsSync(exampleUrl(name)));

/** The file of a model, given an example's name or the path of a user's file. */
export function locateModel(reference: string): URL {
  if (exampleNames().includes(reference)) return exampleUrl(reference);
  if (!/\.m?[jt]s$/.test(reference))
    fail(
      `"${reference}" is not an example, nor a .ts or .js file. ${suggest(reference, exampleNames())}`,
    );
  if (!existsSync(reference)) fail(`There is no file ${resolve(reference)}.`);
  return pathToFileURL(reference);
}

let hooked = false;

/** Imports a module of Pincer's, or a user's `.ts` or `.js` file. */
export async function importFile(url: URL): Promise<Record<string, unknown>> {
  if (!hooked && !url.href.startsWith(EXAMPLES.href)) {
    hooked = true;
    process.setSourceMapsEnabled(true);
    register('./hooks.js', import.meta.url);
  }
  return (await import(url.href)) as Record<string, unknown>;
}

/** The model that an example's name or a file's path stands for. */
export async function loadModel(reference: string): Promise<Model> {
  const { default: found } = await importFile(locateModel(reference));
  if (found instanceof Model) return found as Model;
  return fail(`${reference} does not export a model. End it with: export default model(…)`);
}
