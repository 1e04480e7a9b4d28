import { combineLatest } from 'rxjs';
import type { Live } from '../../client.js';
import { formatValue } from '../../protocol/format.js';
import type { Scene, Status } from '../../protocol/protocol.js';
import { fill, h, icon, iconButton, say } from '../dom.js';
import type { Shortcuts } from '../keyboard.js';
import { waitsForPlayer } from '../../protocol/human-player.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10, Infinity];

/** Play, pause, step, restart, the scrubber and the speed. */
export function playback(live: Live, shortcuts: Shortcuts): HTMLElement {
  let [status, tick, usual] = [undefined as Status | undefined, 0, 1];
  let [over, shown] = [false, undefined as Scene | undefined];
  const restart = (): void =>
    live.request({ type: 'restart', paused: shown && waitsForPlayer(shown) });
  const rewatch = (): void => {
    live.request({ type: 'seek', tick: status?.ticks[0] ?? 0 });
    live.request({ type: 'play' });
  };
  const step = (): void => live.request({ type: 'step' });
  const back = (): void => live.request({ type: 'seek', tick: Math.max(0, tick - 1) });
  const toggle = (): void =>
    over
      ? (shown?.replay ? rewatch : restart)()
      : live.request({ type: status?.playing ? 'pause' : 'play' });
  Object.assign(shortcuts, { ' ': toggle, '.': step, ',': back, r: restart });

  const play = iconButton('play', 'Play', toggle);
  const again = iconButton('restart', 'Restart with a new seed', restart);
  const forward = iconButton('step', 'Step', step);
  play.classList.add('primary');
  const scrubber = h('input.scrubber', {
    type: 'range',
    ariaLabel: 'History',
    oninput: () => live.request({ type: 'seek', tick: scrubber.valueAsNumber }),
  });
  const speed = h(
    'select',
    {
      ariaLabel: 'Speed',
      onchange: () => {
        const chosen = usual * Number(speed.value);
        live.request({ type: 'speed', speed: chosen === Infinity ? 'max' : chosen });
      },
    },
    SPEEDS.map((times) =>
      h('option', { value: `${times}` }, times === Infinity ? 'max' : `${times}×`),
    ),
  );
  const clock = h('span.clock', { role: 'timer' });

  combineLatest([live.scene$, live.status$, live.frame$]).subscribe(([scene, latest, frame]) => {
    if (latest.speed !== status?.speed || usual !== scene.speed) {
      const off = (times: number): number =>
        Math.abs(Math.log((times * scene.speed) / latest.speed) || 0);
      speed.value = String(SPEEDS.reduce((best, times) => (off(times) < off(best) ? times : best)));
    }
    [status, tick, usual, shown] = [latest, latest.tick ?? frame.tick, scene.speed, scene];
    over = latest.done && tick === latest.ticks[1];
    const label = latest.playing ? 'Pause' : over ? 'Run again' : 'Play';
    if (play.ariaLabel !== label)
      fill(
        Object.assign(play, { ariaLabel: label, title: label }),
        icon(latest.playing ? 'pause' : 'play'),
      );
    play.disabled = over ? !scene.can.restart : !scene.can.control;
    speed.disabled = !scene.can.control;
    again.disabled = !scene.can.restart;
    forward.disabled = tick === latest.ticks[1] && (latest.done || !scene.can.control);
    Object.assign(scrubber, { min: latest.ticks[0], max: latest.ticks[1] });
    if (!scrubber.matches(':active')) scrubber.value = String(tick);
    // A fork may go on after the frame's run has ended.
    const time = tick > frame.tick ? (frame.time / frame.tick) * tick || tick : frame.time;
    const seconds = time < 1000 ? time.toFixed(1) : formatValue(time);
    say(clock, time === tick ? `tick ${tick}` : `${seconds} s · tick ${tick}`);
  });
  const steps = [iconButton('back', 'Step back', back), forward];
  return h(
    'div.playback',
    { role: 'group', ariaLabel: 'Playback' },
    play,
    steps,
    again,
    scrubber,
    clock,
    speed,
  );
}
