/** What the page says over the world when the model has failed, is stuck, or is on its way somewhere. */
import { distinctUntilChanged, map, of, scan, switchMap, timer } from 'rxjs';
import type { Live } from '../../client.js';
import type { Failure, SourcePlace, Status, Update } from '../../protocol/protocol.js';
import { button, fill, h, say } from '../dom.js';

/** A jump that takes less than this many milliseconds goes unmentioned. */
const SEEKING_MS = 300;

/** The error of the model, its fork or its view, with the line that it came from. */
export function errorBox(live: Live): HTMLElement {
  const box = h('div.message.error', { role: 'alert' });
  const failureAfter = (shown: Failure | undefined, update: Update): Failure | undefined => {
    const { status, dress, scene, fork } = update;
    const ofFork = fork?.status.error;
    if (status.error) return status.error;
    if (ofFork) return { message: `In the fork: ${ofFork.message}`, place: ofFork.place };
    if (dress?.error) return { message: dress.error, place: dress.place };
    return (dress ?? scene ?? fork) === undefined ? shown : undefined;
  };
  live.update$
    .pipe(
      scan(failureAfter, undefined),
      distinctUntilChanged((a, b) => JSON.stringify(a) === JSON.stringify(b)),
    )
    .subscribe({
      next: (failure) => {
        const { message, agent, place } = failure ?? {};
        const inspect = (): void => live.request({ type: 'inspect', id: agent?.id ?? null });
        fill(
          box,
          message,
          agent && button(`Inspect ${agent.kind} ${agent.id}`, inspect),
          place && source(place),
        );
      },
      error: (failure: Error) => fill(box, failure.message),
    });
  return box;
}

function source({ file, line, column, text }: SourcePlace): HTMLElement {
  const [before, from] = [text.slice(0, column - 1).trimStart(), text.slice(column - 1)];
  const [word = ''] = /^\w+|^./.exec(from) ?? [];
  return h(
    'div.source',
    {},
    h('strong', {}, `${file}:${line}:${column}`),
    h('code', {}, before, h('mark', {}, word), from.slice(word.length)),
  );
}

/** Says that the model is busy or stopped, or is going to a tick, with the way out of each. */
export function waitBox(live: Live): HTMLElement {
  const text = h('span');
  const stop = button('Stop', () => live.request({ type: 'stop' }));
  let seed: string | undefined;
  const again = button('Start over', () => live.request({ type: 'restart', seed, paused: true }));
  const box = h('div.message.waiting', { role: 'status', hidden: true }, text, stop, again);
  live.scene$.subscribe({ next: (scene) => (seed = scene.seed), error: () => undefined });
  live.status$
    .pipe(
      map((status) => ({ status, said: waitOf(status) })),
      distinctUntilChanged((a, b) => a.said === b.said),
      switchMap((wait) =>
        box.hidden && wait.status.seeking !== undefined
          ? timer(SEEKING_MS).pipe(map(() => wait))
          : of(wait),
      ),
    )
    .subscribe({
      next: ({ status: { stopped = false }, said }) => {
        say(text, said);
        [box.hidden, stop.hidden, again.hidden] = [said === '', stopped, !stopped];
      },
      error: () => undefined,
    });
  return box;
}

function waitOf({ stopped, busy, seeking }: Status): string {
  if (stopped) return 'The model is stopped.';
  if (busy) return `The model has been busy for ${Math.round(busy)} s.`;
  return seeking === undefined ? '' : `Going to tick ${seeking}…`;
}
