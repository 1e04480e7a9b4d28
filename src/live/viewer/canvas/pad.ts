import type { Live } from '../../client.js';
import { h, svg } from '../dom.js';
import type { Player } from '../player.js';
import { isPlayed } from '../../protocol/human-player.js';

/** Within this share of the pad's radius, a thumb steers nowhere. */
const DEAD_ZONE = 0.2;
/** Within this share, it steers gently. */
const GENTLE_ZONE = 0.55;
const ARROWS = 'M50 10l9 13H41zM50 90l9-13H41zM10 50l13-9v18zM90 50l-13-9v18z';

/** The arrow keys for a thumb: eight directions from the pad's centre. It shows only on a touch screen. */
export function pad(live: Live, player: Player): HTMLElement {
  const arrows = svg('svg', { viewBox: '0 0 100 100' }, svg('path', { d: ARROWS }));
  const element = h('div.pad', { role: 'img', ariaLabel: 'Steering pad', hidden: true }, arrows);
  live.scene$.subscribe((scene) => (element.hidden = !isPlayed(scene)));
  let last = '0,0,false';
  const steer = (x: number, y: number, gently = false): void => {
    if (last !== (last = `${x},${y},${gently}`)) player.steer({ x, y }, gently);
  };
  const follow = ({ clientX, clientY }: PointerEvent): void => {
    const { left, top, width } = element.getBoundingClientRect();
    const [x, y] = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / width];
    const reach = Math.hypot(x, y);
    // A direction counts from 22.5° off the other axis.
    const sign = (part: number): number => (Math.abs(part) > 0.38 * reach ? Math.sign(part) : 0);
    if (reach < DEAD_ZONE) steer(0, 0);
    else steer(sign(x), sign(y), reach < GENTLE_ZONE);
  };
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    follow(event);
  };
  element.onpointermove = (event) => element.hasPointerCapture(event.pointerId) && follow(event);
  element.onpointerup = element.onpointercancel = () => steer(0, 0);
  return element;
}
