import { combineLatest, filter, map, startWith, type Observable } from 'rxjs';
import type { Live } from '../../client.js';
import type { Scene, Status } from '../../protocol/protocol.js';
import { h, say } from '../dom.js';
import { isPlayed } from '../../protocol/human-player.js';

/** The line under the world: the view's caption, and where the run stands. */
export function narration(live: Live, progress$: Observable<string>): HTMLElement {
  // Only the second is read aloud, since a caption may change in every tick.
  const [caption, standing] = [h('span'), h('strong', { role: 'status' })];
  const caption$ = live.update$.pipe(
    filter(({ dress }) => dress !== undefined),
    map(({ dress }) => dress?.caption ?? ''),
  );
  combineLatest([live.scene$, live.status$, live.frame$, caption$, live.connected$, progress$])
    .pipe(
      map(([scene, status, { tick }, told, connected, progress]) => {
        const over = status.done && (status.tick ?? tick) === status.ticks[1];
        const parts = [progress, over ? ending(status) : prompt(scene, status)];
        const text = connected
          ? parts.filter(Boolean).join(' · ')
          : 'The server is gone. Waiting for it…';
        return [over && status.ending ? '' : told, text];
      }),
      startWith(['', 'Connecting…']),
    )
    .subscribe(([told, text]) => {
      say(caption, told);
      say(standing, text);
    });
  return h('p.narration', {}, standing, ' ', caption);
}

function ending({ error, exact, ticks, ending: told }: Status): string {
  if (error) return '';
  const verdict = exact
    ? 'The replay matches the recorded run exactly.'
    : 'The replay differs from the recorded run: the model has changed.';
  return [exact === undefined ? `Ended at tick ${ticks[1]}.` : verdict, told].join(' ').trim();
}

function prompt(scene: Scene, { playing, done }: Status): string {
  if (scene.replay) return 'Replaying.';
  if (!isPlayed(scene) || playing || done) return '';
  return matchMedia('(pointer: coarse)').matches
    ? 'Touch the pad to play.'
    : 'Press an arrow key to play.';
}
