import { fail, messageOf } from '../errors.js';
import { failOnLine, lineAndColumn } from './file-error.js';

/** Parses a user's JSON. An error has the line and column, where the JavaScript engine tells them. */
export function parseJson(text: string): unknown {
  const json = text.replace(/^\uFEFF/, '');
  try {
    return JSON.parse(json);
  } catch (error) {
    const told = messageOf(error).replace(/\s+/g, ' ');
    const [, cause = told, offset] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(told) ?? [];
    const message = `It is not valid JSON (${cause}). Mend it, or use a copy.`;
    if (offset === undefined) fail(message);
    const { line, column } = lineAndColumn(json, Number(offset));
    return failOnLine(line, message, column);
  }
}
