import type { Library } from '../library/library.js';
import type { MoveTracker } from '../moves/tracker.js';
import { MixtureUpdater } from './mixture-updater.js';
import { RoleUpdater } from './role-updater.js';
import type { Updater } from './segment.js';

/** Gives the updater for a team of which so many agents are followed. `limit` is on its segments. */
export function updaters(
  library: Library<never>,
  tracker: Pick<MoveTracker<never>, 'size' | 'isLarge'>,
  limit: number | undefined,
): (agents: number) => Updater {
  const bySize = new Map<number, Updater>();
  return (agents) => {
    const size = tracker.isLarge(agents) ? Infinity : Math.max(agents, tracker.size);
    if (!bySize.has(size))
      bySize.set(
        size,
        size === Infinity
          ? new MixtureUpdater(library, limit)
          : new RoleUpdater(library, limit, size > tracker.size ? size : undefined),
      );
    return bySize.get(size) as Updater;
  };
}
