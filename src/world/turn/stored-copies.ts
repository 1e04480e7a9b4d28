import { isDraft, original } from 'immer';
import { fail } from '../../base/errors.js';
import { isObject, isRecord } from '../../base/plain.js';
import type { Store } from '../storage/store.js';

/**
 * Throws if a draft has changed a stored copy of an agent, since whoever did so meant the agent.
 * `value` is the draft's current value, in which just the parts that changed are not frozen.
 */
export function refuseEditedCopy(draft: unknown, value: unknown, store: Store, what: string): void {
  if (!isDraft(draft) || !isObject(value) || Object.isFrozen(value)) return;
  const stored: unknown = original(draft as object);
  if (isCopy(stored, store))
    fail(
      `${what} holds a copy of ${stored.kind} ${stored.id}, not a reference to it, so a change would ` +
        'not reach that agent. Store its id, and look it up with world.find(kind, id), or declare a reference().',
    );
  const listed = value instanceof Map || value instanceof Set;
  const parts: unknown[] = listed ? [...value.values()] : Object.values(value);
  let drafts: unknown[] | undefined;
  parts.forEach((part, i) => {
    if (!isObject(part) || Object.isFrozen(part)) return;
    drafts ??= listed ? [...(draft as Set<unknown>).values()] : Object.values(draft as object);
    refuseEditedCopy(drafts[i], part, store, what);
  });
}

function isCopy(value: unknown, store: Store): value is { id: number; kind: string } {
  if (!isRecord(value) || typeof value.id !== 'number') return false;
  const fields = store.tableNamed(value.kind as string)?.kind.fields;
  if (fields === undefined) return false;
  const keys = ['id', 'kind', ...Object.keys(fields)];
  if ('offset' in value) keys.push('offset', 'distance', 'bearing');
  return keys.join() === Object.keys(value).join();
}
