import { filter, scan } from 'rxjs';
import { brief } from '../../protocol/brief.js';
import type { Live } from '../../client.js';
import type { WorldEvent } from '../../../world/storage/store.js';
import type { LoggedEvent } from '../../protocol/protocol.js';
import { fill, h, panel, words } from '../dom.js';
import { readably } from './plot.js';

const SHOWN = 12;

interface Decision {
  team: string;
  choice: string;
  from: string;
  to: string;
  reason: string;
}

const isSwitch = ({ type, data }: WorldEvent): boolean =>
  type === 'decision' && (data as Partial<Decision> | null)?.reason !== undefined;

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
    ({ type, data, text }) => (text ? ['', text] : [words(type), data === null ? '' : brief(data)]),
  );

/** The latest first. Choosing one goes to its tick. */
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
  live.update$
    .pipe(
      filter(({ scene, events: more }) => !!scene || !!more?.some(belongs)),
      scan(
        (kept, { scene, events: more = [] }) =>
          [...(scene ? [] : kept), ...more.filter(belongs)].slice(-SHOWN),
        [] as WorldEvent[],
      ),
      readably(),
    )
    .subscribe((kept) => {
      element.hidden = kept.length === 0;
      fill(list, kept.toReversed().map(row));
    });
  return element;
}
