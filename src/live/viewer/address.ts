/** A bookmark as the query of the page's address: `?model=pursuit&seed=3&set.evader=human&tick=120`. */
import type { Bookmark } from '../protocol/bookmark.js';

const [PARAM, FORK_PARAM] = ['set.', 'fork.set.'];

/** Whether commands led to its tick. They can be too many for an address. */
export const needsCommands = ({ commands = [], tick, fork }: Bookmark): boolean =>
  commands.some((command) => command.tick <= Math.max(tick, fork?.tick ?? 0));

/** Without its commands, a tick would be one of another game, so the query then leads to the start. */
export function queryOf(model: string, bookmark?: Bookmark): string {
  const query = new URLSearchParams({ model });
  if (!bookmark) return `?${query}`;
  const { seed = '', params } = bookmark;
  const { tick, fork } = needsCommands(bookmark) ? { tick: 0, fork: undefined } : bookmark;
  const add = (prefix: string, values: object): void => {
    for (const [name, value] of Object.entries(values)) query.set(prefix + name, String(value));
  };
  query.set('seed', seed);
  add(PARAM, params);
  query.set('tick', String(tick));
  if (fork) {
    query.set('fork.tick', String(fork.tick));
    if (fork.seed !== undefined) query.set('fork.seed', fork.seed);
    add(FORK_PARAM, fork.params);
  }
  return `?${query}`;
}

/** With a tick, the run waits there. `refuse` hears of a tick that is no whole number. */
export function bookmarkIn(search: string, refuse: (reason: string) => void): Bookmark | undefined {
  const query = new URLSearchParams(search);
  const named = (prefix: string): Record<string, string> =>
    Object.fromEntries(
      [...query].flatMap(([key, text]) =>
        key.startsWith(prefix) ? [[key.slice(prefix.length), text]] : [],
      ),
    );
  const tickAt = (key: string): number => {
    const text = query.get(key) ?? '0';
    if (/^\d{1,15}$/.test(text)) return Number(text);
    refuse(`In the address, ${key} must be a whole number, not "${text.slice(0, 60)}".`);
    return 0;
  };
  const [seed, params] = [query.get('seed') ?? undefined, named(PARAM)];
  if (seed === undefined && !query.has('tick') && Object.keys(params).length === 0)
    return undefined;
  const fork = query.has('fork.tick')
    ? {
        tick: tickAt('fork.tick'),
        seed: query.get('fork.seed') ?? undefined,
        params: named(FORK_PARAM),
      }
    : undefined;
  return { seed, params, tick: tickAt('tick'), playing: !query.has('tick'), fork };
}
