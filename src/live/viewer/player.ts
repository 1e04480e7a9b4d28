/** A person's part in a game: steering, and starting runs that wait for them. */
import { normalize, type Vec2 } from '../../base/vec.js';
import type { Live } from '../client.js';
import type { Scene } from '../protocol/protocol.js';

/** Whether a person steers in this run. */
export const isPlayed = ({ keys, params, replay }: Scene): boolean =>
  !!keys && !replay && Object.entries(keys.params).every(([name, value]) => params[name] === value);

/** Whether a run with these changes to the parameters is handed to a person, and so waits for them. */
export function waitsForPlayer({ keys, params }: Scene, changes: Scene['params'] = {}): boolean {
  const human = Object.entries(keys?.params ?? {});
  const next = { ...params, ...changes };
  return human.length > 0 && human.every(([name, value]) => next[name] === value);
}

/** Sends directions to the model's command. The first one starts a game that waits. */
export class Player {
  #command: string | undefined;
  #waiting = false;
  #canGoGently = false;

  constructor(private readonly live: Live) {
    live.scene$.subscribe((scene) => {
      this.#command = isPlayed(scene) ? scene.keys?.command : undefined;
      this.#canGoGently = scene.gently !== undefined;
    });
    live.status$.subscribe(({ playing, done }) => (this.#waiting = !playing && !done));
  }

  get active(): boolean {
    return this.#command !== undefined;
  }

  steer(direction: Vec2, gently: boolean): void {
    if (this.#command === undefined) return;
    this.live.send(this.#command, normalize(direction, gently && this.#canGoGently ? 0.5 : 1));
    if (this.#waiting && (direction.x || direction.y)) this.live.request({ type: 'play' });
  }
}
