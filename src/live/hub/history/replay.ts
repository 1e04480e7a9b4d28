import { SimulationError } from '../../../streams/run/engine.js';
import { run, type Run } from '../../../streams/run/run.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';

/** A second run that repeats the live one, with its seed, parameters and commands. */
export class Replay {
  readonly run: Run;
  /** The live run's tick and its number of commands, when the replay copied the commands. */
  readonly #copiedAt: { tick: number; commandCount: number };

  /** It starts at the snapshot `from`, which by default is where the live run started. */
  constructor(
    private readonly live: Run,
    from = live.origin,
  ) {
    const { model, seed, params, commands, snapshot, questions } = live;
    // Past the live run's tick, a replay would put questions of its own to the deciders.
    const ticks = questions.possible ? snapshot.tick : undefined;
    this.run = run(model, { seed, params, commands, from, ticks });
    this.run.refusal$.subscribe();
    this.#copiedAt = { tick: snapshot.tick, commandCount: commands.length };
  }

  get tick(): number {
    return this.run.snapshot.tick;
  }

  /** Whether `tick` is not behind it, and it has all the commands up to there. */
  canReach(tick: number): boolean {
    if (tick <= this.#copiedAt.tick) return tick >= this.tick;
    const { commands, questions } = this.live;
    return (
      tick >= this.tick && commands.length === this.#copiedAt.commandCount && !questions.possible
    );
  }

  /** The next snapshot. A replay that ends or fails has parted from the live run, and gives none. */
  step(): Snapshot | undefined {
    try {
      return this.run.done ? undefined : this.run.step();
    } catch (error) {
      if (error instanceof SimulationError) return undefined;
      throw error;
    }
  }

  stop(): void {
    this.run.stop();
  }
}
