import type { WorldEvent } from '../../world/storage/store.js';

/** How many of a run's switches are kept, by the server and by the page. */
export const MAX_SWITCHES = 20_000;

/** Whether an event is a team's decision, with its reason. */
export const isSwitch = ({ type, data }: WorldEvent): boolean =>
  type === 'decision' && (data as { reason?: string } | null)?.reason !== undefined;
