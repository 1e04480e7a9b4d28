import { concat, map, of, switchMap, timer } from 'rxjs';
import type { Live } from '../../client.js';
import { h, say } from '../dom.js';
import { errorBox, waitBox } from './alerts.js';

const NOTICE_MS = 6000;

/** What the page says over the world: an error, a wait or a refusal. */
export function messages(live: Live): HTMLElement {
  const notice = h('div.message.notice', { role: 'status' });
  live.notice$
    .pipe(switchMap((text) => concat(of(text), timer(NOTICE_MS).pipe(map(() => '')))))
    .subscribe((text) => say(notice, text));
  return h('div.messages', {}, errorBox(live), waitBox(live), notice);
}
