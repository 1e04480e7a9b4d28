import { kind, type AgentKind } from '../../../streams/kind.js';

const cache = new Map<string, AgentKind<object>>();

/**
 * The kind, with no fields, of an agent that runs engines. It is cached by name. A model builds its
 * teams for each run, and new kinds for each would make V8 slow down the code that all agents share.
 */
export function engineKind(name: string): AgentKind<object> {
  if (!cache.has(name)) cache.set(name, kind(name, {}));
  return cache.get(name) as AgentKind<object>;
}
