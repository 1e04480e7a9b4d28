import { scan } from 'rxjs';
import { formatValue } from '../../protocol/format.js';
import type { Live } from '../../client.js';
import type { WorldEvent } from '../../../world/storage/store.js';
import type { LoggedEvent, Update } from '../../protocol/protocol.js';
import { isSwitch, MAX_SWITCHES } from '../../protocol/switches.js';
import { fill, h, panel, words } from '../dom.js';
import { throttleForReading } from './plot.js';

/** The list has the rows of this many events, around the tick on show, and moves by `STRIDE` rows. */
const [SHOWN, STRIDE] = [48, 16];

interface Decision {
  team: string;
  choice: string;
  from: string;
  to: string;
  reason: string;
}

/** The teams' decisions, each with its reason. */
export const switches = (live: Live): HTMLElement =>
  log(live, 'Switches', isSwitch, ({ data }) => {
    const { team, choice, from, to, reason } = data as Decision;
    return [from === to ? `${team}: ${to} stays` : `${team}: ${from} → ${to} (${choice})`, reason];
  });

/** Whatever else the model reports. */
export const events = (live: Live): HTMLElement =>
  log(
    live,
    'Events',
    (event) => !isSwitch(event),
    ({ type, data, text }) =>
      text ? ['', text] : [words(type), data === null ? '' : formatValue(data)],
  );

interface Log {
  readonly kept: readonly LoggedEvent[];
  readonly tick: number;
}

/** The latest first, with those of the tick on show marked. Choosing one goes to its tick. */
function log(
  live: Live,
  title: string,
  belongs: (event: WorldEvent) => boolean,
  describe: (event: LoggedEvent) => [title: string, detail: string],
): HTMLElement {
  const list = h('ol.log');
  const element = Object.assign(panel(title, list), { id: title.toLowerCase(), hidden: true });
  const row = (event: WorldEvent): HTMLElement => {
    const [name, detail] = describe(event);
    const { tick } = event;
    const onclick = (): void => live.request({ type: 'seek', tick });
    const when = h('button.link', { onclick, ariaLabel: `Go to tick ${tick}` }, String(tick));
    return h(
      'li',
      {},
      when,
      h('div', {}, name && h('strong', {}, name), h(name ? 'span.faint' : 'span', {}, detail)),
    );
  };
  const add = (before: Log, { scene, frame, events: more = [], tickEvents = [] }: Update): Log => {
    let kept = scene ? [] : before.kept;
    if (more.some(belongs)) kept = [...kept, ...more.filter(belongs)].slice(-MAX_SWITCHES);
    const tick = frame?.tick ?? before.tick;
    // The events of a past tick may never have been sent.
    if (tickEvents.some(belongs) && !kept.some((event) => event.tick === tick))
      kept = [...kept, ...tickEvents.filter(belongs)].sort((a, b) => a.tick - b.tick);
    return { kept, tick };
  };
  let rows = new Map<LoggedEvent, HTMLElement>();
  let marked: HTMLElement | undefined;
  live.update$
    .pipe(scan(add, { kept: [], tick: 0 }), throttleForReading())
    .subscribe(({ kept, tick }) => {
      element.hidden = kept.length === 0;
      const latest = kept.findLastIndex((event) => event.tick <= tick);
      const end = Math.min(kept.length, (Math.floor(latest / STRIDE) + 2) * STRIDE);
      const shown = kept.slice(Math.max(0, end - SHOWN), end).reverse();
      if (shown.length !== rows.size || !shown.every((event) => rows.has(event))) {
        const focused = list.querySelector<HTMLElement>(':focus');
        rows = new Map(shown.map((event) => [event, rows.get(event) ?? row(event)]));
        fill(list, [...rows.values()]);
        focused?.focus();
      }
      for (const [event, each] of rows) {
        each.ariaCurrent = event.tick === kept[latest]?.tick ? 'true' : null;
        each.classList.toggle('later', event.tick > tick);
      }
      if (marked !== (marked = rows.get(kept[latest])) && marked) reveal(marked, list);
    });
  return element;
}

/** Scrolls the list alone, where `scrollIntoView` would move the page too. */
function reveal(row: HTMLElement, list: HTMLElement): void {
  const top = row.offsetTop - list.offsetTop;
  if (top < list.scrollTop || top + row.offsetHeight > list.scrollTop + list.clientHeight)
    list.scrollTop = top;
}
