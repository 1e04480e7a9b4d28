import { existsSync, readdirSync } from 'node:fs';
import Module from 'node:module';
import { join, normalize } from 'node:path';
import { pathToFileURL } from 'node:url';
import { fail, suggest } from '../base/errors.js';
import { Model } from '../streams/run/model.js';
import { checkFile } from './read-text.js';
import { watchSources } from './seeded-only.js';

/** The ending of a file that can be imported. */
export const SCRIPT = /\.m?[jt]s$/;
const EXAMPLES = new URL('../../examples/', import.meta.url);
const exampleUrl = (name: string): URL => new URL(`${name}/model.js`, EXAMPLES);

/** Whether a module is one of the examples that ship with Pincer. */
export const isExample = ({ href }: URL): boolean => href.startsWith(EXAMPLES.href);

/** The names of the examples that ship with Pincer. */
export const exampleNames = (): string[] =>
  readdirSync(EXAMPLES).filter((name) => existsSync(exampleUrl(name)));

/** The file of a model, given an example's name or the path of a user's file. */
export function locateModel(reference: string): URL {
  if (exampleNames().includes(reference)) return exampleUrl(reference);
  if (SCRIPT.test(reference)) return locateScript(reference);
  const index = ['ts', 'js', 'mts', 'mjs']
    .map((extension) => join(reference, `index.${extension}`))
    .find((path) => existsSync(path));
  if (index) return locateScript(index);
  const meant = ['.ts', '.js', '.mts', '.mjs', '/model.ts', '/model.js']
    .map((ending) => normalize(reference + ending))
    .find((path) => existsSync(path));
  const remedy = meant ? `Did you mean ${meant}?` : suggest(reference, exampleNames());
  return fail(`"${reference}" is not an example, nor a .ts or .js file. ${remedy}`);
}

/** The address of a user's `.ts` or `.js` file. */
export function locateScript(path: string): URL {
  checkFile(path);
  if (!SCRIPT.test(path)) fail(`${path} is not code. Name a file that ends in .ts or .js.`);
  return pathToFileURL(path);
}

let hooked: Promise<void> | undefined;

/** Imports a module of Pincer's, or a user's `.ts` or `.js` file. */
export async function importFile(url: URL): Promise<Record<string, unknown>> {
  await prepareLoader(url);
  return (await import(url.href)) as Record<string, unknown>;
}

/** Does ahead of time what `importFile` needs before it can import `url`. */
export async function prepareLoader(url: URL): Promise<void> {
  if (!isExample(url)) await (hooked ??= hook());
}

async function hook(): Promise<void> {
  process.setSourceMapsEnabled(true);
  watchSources();
  // Node 25 deprecates `register`. Before that, `registerHooks` is absent or experimental.
  if (parseInt(process.versions.node) < 25) return Module.register('./hooks.js', import.meta.url);
  const { resolve, load } = await import('./hooks.js');
  (Module as unknown as { registerHooks(hooks: object): void }).registerHooks({ resolve, load });
}

/** The model that an example's name or a file's path stands for. */
export async function loadModel(reference: string): Promise<Model> {
  const { default: found } = await importFile(locateModel(reference));
  if (found instanceof Model) return found as Model;
  return fail(`${reference} does not export a model. End it with: export default model(…)`);
}
