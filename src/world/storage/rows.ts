import type { Follower } from './change-log.js';

/** The `actorRow` of a table that has no actor. It is not negative, since the dead have negative rows. */
export const NOBODY = 0x3fffffff;

/** Which rows of a table are in use, and which of them others can see. */
export class Rows {
  /** Rows in use. The dead keep theirs until the stage ends. */
  count = 0;
  /** Rows that queries find. In a simultaneous stage the newborn are beyond it. */
  visible = 0;
  deaths = 0;
  capacity = 0;
  dead = new Uint8Array(0);
  /** Whether a change is seen at once. Otherwise others see the rows as they were when the stage began. */
  sequential = true;
  /** The one row that always sees its own changes. */
  actorRow = NOBODY;
  /** Who is told of every birth, death and write, in every stage. */
  followers: readonly Follower[] | undefined = undefined;

  get living(): number {
    return this.sequential ? this.count - this.deaths : this.visible;
  }

  isVisible(row: number): boolean {
    return !this.sequential || this.dead[row] === 0;
  }
}
