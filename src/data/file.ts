import { fail, messageOf, show } from '../base/errors.js';
import { decodeText, MAX_FILE, megabytes } from '../base/text.js';

/** The contents of a file. Errors about them begin with its `name`. */
export interface DataFile {
  /** The file's name, without its folder. */
  readonly name: string;
  /** Its contents. */
  readonly bytes: Uint8Array;
}

/** A file, or its text or bytes. */
export type Data = DataFile | string | Uint8Array;

const filesRead = new Map<string, DataFile>();

/**
 * The files that `dataFile` has read in this thread, by their addresses. A model's module reads them
 * as it is imported, once for each thread, so only a record that lasts as long as the module cache has them all.
 */
export const declaredFiles: ReadonlyMap<string, DataFile> = filesRead;

/**
 * Reads a file that a model depends on: from the disk in Node, and from the site in a browser.
 * A sweep counts its contents as part of the model.
 *
 * @example const census = await dataFile(new URL('census.csv', import.meta.url));
 */
export async function dataFile(url: URL): Promise<DataFile> {
  if (!(url instanceof URL))
    fail(
      `dataFile() takes an address, not ${show(url)}. For a file beside the model, ` +
        `write new URL(${typeof url === 'string' ? show(url) : '"name.csv"'}, import.meta.url).`,
    );
  const name = url.protocol === 'data:' ? 'The data' : decodeURI(url.pathname.replace(/.*\//, ''));
  const bytes = await (url.protocol === 'file:' ? read(url, name) : download(url, name));
  const file = Object.freeze({ name, bytes });
  filesRead.set(url.href, file);
  return file;
}

/** Asking the process for its module keeps this entry free of imports that a bundler would refuse. */
async function read(url: URL, name: string): Promise<Uint8Array> {
  const { readFile, stat } = process.getBuiltinModule('node:fs/promises');
  const path = process.getBuiltinModule('node:url').fileURLToPath(url);
  const found = await stat(url).catch(() => undefined);
  if (!found?.isFile()) fail(`There is no file ${path}. Check its name and folder.`);
  checkSize(found.size, name);
  return readFile(url);
}

async function download(url: URL, name: string): Promise<Uint8Array> {
  const refuse = (why: string): never => fail(`Could not fetch ${url.href}: ${why}.`);
  const response = await fetch(url).catch((error) => refuse(messageOf(error)));
  if (!response.ok) refuse(`the server answered ${response.status}`);
  checkSize(Number(response.headers.get('content-length')), name);
  return new Uint8Array(await response.arrayBuffer());
}

function checkSize(size: number, name: string): void {
  if (size > MAX_FILE)
    fail(
      `${name} holds ${megabytes(size)}, and the limit is ${megabytes(MAX_FILE)}. Cut it down to what the model needs.`,
    );
}

/** The text of some data, and its name for errors. `unnamed` serves data that is no file. */
export function textIn(data: Data, unnamed: string): { name: string; text: string } {
  if (typeof data !== 'string') {
    const { name, bytes } = fileOf(data, unnamed);
    return { name, text: decodeText(bytes, name) };
  }
  if (/^[^\n{]{1,300}\.[a-z]{2,7}$/i.test(data)) refuseData(data);
  return { name: unnamed, text: data.replace(/^\ufeff/, '') };
}

/** The bytes of some data, and its name for errors. `unnamed` serves data that is no file. */
export function fileOf(data: Data, unnamed: string): DataFile {
  if (data instanceof Uint8Array) return { name: unnamed, bytes: data };
  return (data as DataFile | undefined)?.bytes instanceof Uint8Array
    ? (data as DataFile)
    : refuseData(data);
}

function refuseData(given: unknown): never {
  if (given instanceof Promise) fail('A file must be awaited. Write: await dataFile(…).');
  const name = typeof given === 'string' ? show(given) : '"name"';
  return fail(
    `Expected the contents of a file, not ${show(given)}. ` +
      `Read it with: await dataFile(new URL(${name}, import.meta.url)).`,
  );
}
