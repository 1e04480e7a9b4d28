import type { Player } from './player.js';

/** What each key does, by `KeyboardEvent.key`. A letter is in lower case. */
export type Shortcuts = Record<string, (() => void) | undefined>;

const ARROWS: Record<string, { x: number; y: number } | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: 1 },
  ArrowDown: { x: 0, y: -1 },
};
/** Holding one of these down does it once. */
const ONCE = [' ', 'r', 't', 'Enter'];

/** Whether a study is on, whose player may only steer. */
export const isBlind = (): boolean => document.body.classList.contains('blind');

/** Sends the keys to the world, so that no field keeps them. A game needs it in sight too. */
export function focusWorld({ reveal = true } = {}): void {
  const canvas = document.querySelector<HTMLElement>('.world canvas');
  canvas?.focus({ preventScroll: true });
  if (reveal) scrollTo({ top: 0 });
}

/** Listens for the shortcuts, and in a game turns the held arrow keys into a direction. */
export function listenToKeys(player: Player, shortcuts: Shortcuts): void {
  const held = new Set<string>();
  let shifted = false;
  const steer = (): void => {
    const sum = (axis: 'x' | 'y'): number =>
      [...held].reduce((n, key) => n + (ARROWS[key]?.[axis] ?? 0), 0);
    player.steer({ x: sum('x'), y: sum('y') }, shifted);
  };
  const release = (keys: string[]): void => {
    if (keys.filter((key) => held.delete(key)).length > 0) steer();
  };
  const followShift = ({ shiftKey }: KeyboardEvent): void => {
    if (shifted !== (shifted = shiftKey) && held.size > 0) steer();
  };

  addEventListener('keydown', followShift);
  addEventListener('keyup', followShift);
  addEventListener('keydown', (event) => {
    const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
    const within = (selector: string): boolean =>
      event.target instanceof Element && event.target.matches(selector);
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (key === 'Enter' && within('input')) {
      event.preventDefault();
      return focusWorld({ reveal: false }); // Leaving a field enters its value, and frees the keys.
    }
    // A key that the focused control has a use for does nothing else.
    if (within('input:not([type=range]), select, textarea')) return;
    if ([' ', 'Enter'].includes(key) && within('button, summary, a')) return;
    if (ARROWS[key] && within('input')) return;
    if (ARROWS[key] && player.active) {
      event.preventDefault();
      if (event.repeat) return;
      held.add(key);
      return steer();
    }
    const ofWorld = !!ARROWS[key] || key === 'Enter';
    if (!shortcuts[key] || (ofWorld && !within('body, canvas'))) return;
    event.preventDefault();
    if (!isBlind() && !(event.repeat && ONCE.includes(key))) shortcuts[key]();
  });
  addEventListener('keyup', ({ key }) => release([key]));
  addEventListener('blur', () => release([...held]));
}
