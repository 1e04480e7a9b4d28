import { fail } from '../../../base/errors.js';
import { Barrier } from '../../chain/barrier.js';
import type { Behaviour } from '../../kind.js';
import { Activation, beginStage, type StageEngine } from './activation.js';
import { AgentTurns } from './agent-turns.js';

/**
 * A stage in which every agent sees the world as it was when the stage began, and changes only
 * itself. A bare behaviour in `stages` is a simultaneous stage of its own.
 */
export const simultaneous = (...behaviours: Behaviour[]): Activation =>
  new Simultaneous(behaviours);

class Simultaneous extends Activation {
  constructor(private readonly behaviours: readonly Behaviour[]) {
    super('simultaneous', behaviours);
    for (const { kind, steps } of behaviours) {
      const need = steps.find((step) => step.needsSequential)?.needsSequential;
      if (need)
        fail(`"${kind.name}" uses ${need}, which changes other agents. Put it in sequential(…).`);
    }
  }

  compile(engine: StageEngine): () => void {
    const steps = this.behaviours.flatMap((behaviour) => behaviour.steps);
    const channels = steps.flatMap(({ channel }) => channel ?? []);
    const barrier = new Barrier(engine, channels);
    const groups = this.behaviours.map((behaviour) => new AgentTurns(engine, behaviour, barrier));
    return () => {
      beginStage(engine, false);
      for (const group of groups) group.begin();
      barrier.open();
      for (const group of groups) group.takeAll();
      barrier.release();
      engine.runtime.end();
    };
  }
}
