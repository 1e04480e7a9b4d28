/** What a view says in words about a run's events, its agents and its end. */
import { messageOf } from '../../../base/errors.js';
import type { AgentData } from '../../../world/agent.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { WorldEvent } from '../../../world/storage/store.js';
import type { LoggedEvent, Sample, Scene } from '../../protocol/protocol.js';
import type { ViewOptions } from '../../view/view.js';
import { abridge } from './abridge.js';

/** The events as the page lists them, without those that the view leaves out. */
export function logOf(
  events: readonly WorldEvent[],
  view: ViewOptions,
  params: Scene['params'],
): LoggedEvent[] {
  const phrases = new Map(Object.entries(view.events ?? {}));
  return events.flatMap((event) => {
    const phrase = phrases.get(event.type);
    const text =
      phrase && sentenceOf(() => phrase(event.data as never, params), `"${event.type}" event`);
    return text === '' ? [] : [{ ...event, data: abridge(event.data), ...(text && { text }) }];
  });
}

export function endingOf(
  view: ViewOptions,
  last: Snapshot,
  params: Scene['params'],
  metrics: Sample['metrics'],
): string | undefined {
  return sentenceOf(() => view.ending?.(last, params, metrics), 'ending') || undefined;
}

export function whyOf(
  view: ViewOptions,
  agent: AgentData<Record<string, unknown>>,
  snapshot: Snapshot,
): string | undefined {
  const look = view.looks?.findLast(({ kind }) => kind === agent.kind);
  return sentenceOf(() => look?.why?.(agent, snapshot), '"why"') || undefined;
}

/** The sentence that a view's function gives, or what it threw. */
function sentenceOf(describe: () => string | undefined, what: string): string {
  try {
    return String(describe() ?? '');
  } catch (error) {
    return `The view's ${what} failed: ${messageOf(error)}`;
  }
}
