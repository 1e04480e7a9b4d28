import { fail, show } from '../../base/errors.js';
import type { AnyKind } from '../agent.js';
import { refuseField } from '../fields.js';
import { Kind, refuseKind } from '../kind.js';
import { Links } from '../links/links.js';

/** Which network to load or save. */
export interface NetworkOptions<F> {
  links: Links<F>;
  /** The kind or kinds of its nodes. */
  kind?: AnyKind | readonly AnyKind[];
  /** The field that holds a node's name. Without it, an agent goes by its id. */
  key?: string;
}

export const checkLinks = (links: unknown, what: string): Links =>
  links instanceof Links
    ? (links as Links)
    : fail(`${what} needs { links }, made with links(), not ${show(links)}.`);

export const kindsOf = (given: NetworkOptions<never>['kind']): AnyKind[] =>
  [given].flat().map((kind) => (kind instanceof Kind ? kind : refuseKind(kind)));

export function checkKey(key: string | undefined, kinds: readonly AnyKind[]): void {
  for (const { name, fields } of kinds)
    if (key !== undefined && !Object.hasOwn(fields, key)) refuseField(name, fields, String(key));
}
