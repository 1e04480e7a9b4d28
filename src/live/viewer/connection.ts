/** The page's run. Its place is kept in the address and the tab, and asked for again on each connection. */
import { animationFrameScheduler, asyncScheduler, map, Subject, throttleTime } from 'rxjs';
import { liveOver, type Live } from '../client.js';
import { followBookmark, type Bookmark } from '../protocol/bookmark.js';
import { MAX_GAME_BYTES } from '../protocol/requests.js';
import { bookmarkIn, queryOf } from './address.js';
import { isBlind } from './keyboard.js';
import { channelTo } from './site.js';

export interface Connection extends Live {
  /** The page's place, once the run has told it. */
  readonly bookmark: Bookmark | undefined;
  /** The address that leads back to it. */
  readonly link: string;
}

/** Browsers refuse a page that changes its address much more often. */
const ADDRESS_MS = 400;
const STORED = 'pincer:bookmark';

/** `model` is the name in the address. Outside a gallery, the run's own name replaces it. */
export function connectPage(model: string, inGallery: boolean): Connection {
  const notices: string[] = [];
  let bookmark = storedBookmark() ?? bookmarkIn(location.search, (text) => notices.push(text));
  let [name, told] = [model, false];
  const open = (): void => {
    const named = bookmark && {
      ...bookmark,
      model: inGallery || told || !model ? undefined : model,
    };
    live.request({ type: 'open', bookmark: named && withinLimit(named) });
  };
  const live = liveOver((onClose) => {
    const channel = channelTo(inGallery ? model : '', { onOpen: open, onClose });
    const update$ = channel.update$.pipe(
      map((update) =>
        notices.length > 0
          ? { ...update, notices: [...notices.splice(0), ...(update.notices ?? [])] }
          : update,
      ),
    );
    return { ...channel, update$ };
  }, animationFrameScheduler);

  // A study's player must not read the strategy in the address.
  const query = (): string => queryOf(name, isBlind() ? undefined : bookmark);
  const keep = (): void => {
    if (!told) return;
    if (query() !== location.search) history.replaceState(null, '', query());
    store(bookmark);
  };
  const moves = new Subject<void>();
  moves
    .pipe(throttleTime(ADDRESS_MS, asyncScheduler, { leading: true, trailing: true }))
    .subscribe(() => queueMicrotask(keep));
  addEventListener('pagehide', () => told && store(bookmark));
  live.update$.subscribe({
    next: ({ scene, bookmark: change }) => {
      if (scene && !inGallery) name = scene.model;
      if (!change) return;
      [bookmark, told] = [followBookmark(bookmark, change), true];
      moves.next();
    },
    error: () => undefined, // The page's error box tells of it.
  });
  return {
    ...live,
    get bookmark() {
      return told ? bookmark : undefined;
    },
    get link() {
      return new URL(query(), location.href).href;
    },
  };
}

/** A game too long to send is given up for the start of its run. */
const withinLimit = (bookmark: Bookmark): Bookmark =>
  new Blob([JSON.stringify(bookmark)]).size < MAX_GAME_BYTES - 100
    ? bookmark
    : { ...bookmark, commands: [], replay: undefined, tick: 0 };

/** What this tab kept under the present address. It has more than the address, such as a game's keys. */
function storedBookmark(): Bookmark | undefined {
  try {
    const { address, bookmark } = JSON.parse(sessionStorage.getItem(STORED) ?? '{}') as Stored;
    return address === location.href ? bookmark : undefined;
  } catch {
    return undefined; // The browser keeps nothing for this page, so the address must do.
  }
}

function store(bookmark: Bookmark | undefined): void {
  try {
    const stored: Stored = { address: location.href, bookmark };
    sessionStorage.removeItem(STORED);
    sessionStorage.setItem(STORED, JSON.stringify(stored));
  } catch {
    // Storage is off or full, so the address must do.
  }
}

interface Stored {
  readonly address?: string;
  readonly bookmark?: Bookmark;
}
