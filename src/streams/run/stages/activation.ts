import { fail, show } from '../../../base/errors.js';
import type { World } from '../../../world/agent.js';
import type { Driver } from '../../chain/context.js';
import type { Subscriptions } from '../../chain/subscriptions.js';
import { Behaviour } from '../../kind.js';
import { Timed } from '../../timed.js';
import type { Slots } from '../slots.js';
import type { OrderOptions } from './ranking.js';

/** What a stage needs of the engine that runs it. */
export interface StageEngine extends Driver {
  readonly slots: Slots;
  /** The inspected agents. */
  readonly traces: ReadonlyMap<number, unknown>;
  /** Ends these subscriptions when their agents die. */
  track(behaviour: Behaviour, subscriptions: Subscriptions): void;
}

/** Turns that are no agent's, such as those of a grid's cells, shuffled into a sequential stage. */
export class Turns {
  constructor(
    /** Names the stage's random stream, so changing it changes the order of turns. */
    readonly name: string,
    /** How many turns there are. It is asked as the stage begins. */
    readonly count: (world: World) => number,
    /** Takes the turn with this number, counted from 0. */
    readonly take: (world: World, index: number) => unknown,
  ) {}
}

/**
 * Behaviours that take their turns together. Each subclass brings the code that runs it, so a
 * program bundles only the activations that it uses.
 */
export abstract class Activation {
  constructor(
    readonly mode: 'simultaneous' | 'sequential' | 'chronological',
    readonly parts: readonly (Behaviour | Turns)[],
  ) {
    for (const part of parts) {
      if (part instanceof Timed)
        fail('A behaviour with atRate(), every() or on() belongs in chronological(…).');
      if (!(part instanceof Behaviour || (mode === 'sequential' && part instanceof Turns)))
        fail(`A stage takes behaviours, made with kind.does(), not ${show(part)}.`);
    }
  }

  /**
   * The same sequential stage, with its turns in the order of a field or of `id`, least first. The
   * values are those at the stage's start, and choices are in the order declared.
   *
   * @example sequential(trade).inOrderOf('wealth', { descending: true })
   */
  inOrderOf(field: string, options?: OrderOptions): Activation;
  inOrderOf(): Activation {
    return fail(
      'Only the agents of a sequential(…) stage can take their turns in the order of a field.',
    );
  }

  /** @internal The function that runs this stage in each tick of one engine. */
  abstract compile(engine: StageEngine): () => void;
}

/** Starts a stage of agents' turns. What `share` gathered in the last one is out of date. */
export function beginStage({ runtime, channels }: Driver, sequential: boolean): void {
  runtime.begin(sequential);
  if (channels.size > 0) channels.clear();
}
