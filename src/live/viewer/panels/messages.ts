import { distinctUntilChanged, map, of, scan, switchMap, timer, concat } from 'rxjs';
import type { Live } from '../../client.js';
import type { Status } from '../../protocol/protocol.js';
import { button, fill, h, say } from '../dom.js';

const NOTICE_MS = 6000;

/** What the page says over the world: an error or a refusal. */
export function messages(live: Live): HTMLElement {
  const error = h('div.message.error', { role: 'alert' });
  const notice = h('div.message.notice', { role: 'status' });

  live.update$
    .pipe(
      scan(
        (shown, { status, dress, scene }) =>
          status.error ??
          (dress?.error ? { message: dress.error } : (dress ?? scene) ? undefined : shown),
        undefined as Status['error'],
      ),
      distinctUntilChanged((a, b) => a?.message === b?.message),
    )
    .subscribe({
      next: (failure) => {
        const agent = failure?.agent;
        const inspect = (): void => live.request({ type: 'inspect', id: agent?.id ?? null });
        fill(
          error,
          failure?.message,
          agent && button(`Inspect ${agent.kind} ${agent.id}`, inspect),
        );
      },
      error: (failure: Error) => fill(error, failure.message),
    });
  live.notice$
    .pipe(switchMap((text) => concat(of(text), timer(NOTICE_MS).pipe(map(() => '')))))
    .subscribe((text) => say(notice, text));
  return h('div.messages', {}, error, notice);
}
