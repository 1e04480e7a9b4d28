import { normalize, type Vec2 } from '../../base/vec.js';
import type { Live } from '../client.js';
import { isPlayed } from '../protocol/human-player.js';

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
