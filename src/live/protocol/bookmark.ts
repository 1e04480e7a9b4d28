/** A viewer's place in a run. It outlives a reload, an edit of the model, and the server. */
import type * as z from 'zod/mini';
import type { Command } from '../../streams/run/inbox.js';
import type { BOOKMARK } from './requests.js';

/** A run's seed, parameters and commands, with the tick on show. Send it in `open` to come back there. */
export type Bookmark = z.infer<typeof BOOKMARK>;

/** A whole bookmark, but that its commands come in instalments, since they can be many. */
export type BookmarkChange = Omit<Bookmark, 'commands'> & {
  /** The commands that follow the first `from` of those sent before. */
  commands?: { from: number; more: readonly Command[] };
};

/** The bookmark after an update's change to it. */
export function followBookmark(before: Bookmark | undefined, change: BookmarkChange): Bookmark {
  const [earlier, { commands }] = [before?.commands ?? [], change];
  return {
    ...change,
    commands: commands ? [...earlier.slice(0, commands.from), ...commands.more] : earlier,
  };
}
