/**
 * The one reader of the files that Pincer stores. What any release wrote must open in every later
 * one, so to change a format, raise its `version` and add a migration from the version before.
 */
import { fail, show } from '../errors.js';
import { parseJson } from './json.js';

/** A kind of file that Pincer writes and reads again. */
export interface FileFormat {
  /** What a message calls such a file, as in "This checkpoint is…". */
  readonly name: string;
  /** The version that this release writes. */
  readonly version: number;
  /** Under each earlier version, a function that turns its content into that of the next. */
  readonly migrations?: Readonly<Record<number, (content: never) => unknown>>;
}

/** A format whose file is one JSON object, with the keys `format` and `version`. */
export interface JsonFormat extends FileFormat {
  /** The value of the key `format`, if the format has that key. */
  readonly tag?: string;
  /** The version of a file that states none, where people write such files by hand. */
  readonly defaultVersion?: number;
  /** A sentence on where such a file comes from, for someone who gave another. */
  readonly origin: string;
}

/**
 * The content of a file of `version`, migrated to the present one. `decode` is called only once
 * the version is known to be readable, so that a later release's file is never called damaged.
 *
 * @example readVersioned({ name: 'save', version: 2, migrations: { 1: addClock } }, 1, () => body)
 */
export function readVersioned(
  format: FileFormat,
  version: unknown,
  decode: () => unknown,
): unknown {
  const { name, version: present, migrations = {} } = format;
  if (typeof version !== 'number')
    fail(
      `This ${name} is damaged: its version must be a number, not ${show(version)}. Use a copy.`,
    );
  if (version !== present && !(version in migrations))
    fail(
      `This ${name} is in version ${version} of its format, and this Pincer reads version ` +
        `${[...Object.keys(migrations), present].join(' or ')}. Open it with the Pincer that wrote it.`,
    );
  let content = decode();
  for (let from = version; from < present; from++) content = migrations[from](content as never);
  return content;
}

/** The object in the text of a JSON file, migrated to the present version. Its shape is not checked. */
export function readVersionedJson(format: JsonFormat, text: string): Record<string, unknown> {
  if (typeof text !== 'string') fail(`Give the text that was saved, not ${show(text)}.`);
  const refuse = (cause: string): never =>
    fail(`This is no ${format.name}: ${cause}. ${format.origin}`);
  if (!/^\s*\{/.test(text)) refuse('it is not a JSON object');
  const stored = parseJson(text) as Record<string, unknown>;
  const tag = stored.format;
  if (tag !== format.tag)
    refuse(tag === undefined ? 'it names no format' : `its format is ${show(tag)}`);
  const version = stored.version ?? format.defaultVersion ?? refuse('it has no version');
  return readVersioned(format, version, () => stored) as Record<string, unknown>;
}

/** The keys with which a JSON file of this format begins. */
export const jsonHeader = ({ tag, version }: JsonFormat): { format?: string; version: number } =>
  tag === undefined ? { version } : { format: tag, version };
