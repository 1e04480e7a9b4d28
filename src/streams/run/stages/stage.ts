import { fail } from '../../../base/errors.js';
import { refusePromise } from '../../../base/plain.js';
import type { World } from '../../../world/agent.js';
import { Behaviour } from '../../kind.js';
import { Activation, type StageEngine } from './activation.js';
import { simultaneous } from './simultaneous.js';

/** One part of a tick: behaviours, a function of the world, a list of stages, or a team or matrix. */
export type Stage =
  Behaviour | Activation | WorldFunction | readonly Stage[] | { readonly stages: Stage };
type WorldFunction = (world: World) => unknown;

/** The activations and functions in `stage`, in order. */
function flatten(stage: Stage): (Activation | WorldFunction)[] {
  if (Array.isArray(stage)) return (stage as Stage[]).flatMap(flatten);
  if (stage instanceof Activation) return [stage];
  const { stages } = (stage ?? {}) as { stages?: Stage };
  if (stages) return flatten(stages);
  return [typeof stage === 'function' ? stage : simultaneous(stage as Behaviour)];
}

/** The behaviours in `stage`, in order. */
export const behavioursIn = (stage: Stage): Behaviour[] =>
  flatten(stage)
    .flatMap((part) => (part instanceof Activation ? part.parts : []))
    .filter((part) => part instanceof Behaviour);

/** The functions that run a model's stages in one engine. */
export function compile(stages: Stage, engine: StageEngine): (() => void)[] {
  const { runtime } = engine;
  const flat = flatten(stages);
  checkStages(flat);
  return flat.map((stage) => {
    if (stage instanceof Activation) return stage.compile(engine);
    return () => {
      runtime.begin(true);
      refuseStage(stage(runtime.world));
      runtime.end();
    };
  });
}

/** Refuses a function in `stages` that returns a stage. Its author forgot to call it, and it would do nothing. */
function refuseStage(result: unknown): void {
  refusePromise(result);
  if (result instanceof Behaviour || result instanceof Activation)
    fail(
      'A function in stages has returned a behaviour, which would never run. Call it: stages: [make()].',
    );
}

/** Refuses a second chronological stage, and chains of one kind that would mix their messages or the state of one `fold`. */
function checkStages(stages: readonly (Activation | WorldFunction)[]): void {
  if (stages.filter((stage) => 'mode' in stage && stage.mode === 'chronological').length > 1)
    fail(
      'All events have one order in time, so a model has one chronological(…) stage. Join them.',
    );
  const used = new Map<unknown, Set<unknown>>();
  for (const part of new Set(behavioursIn(stages))) {
    const { kind, steps } = part;
    const taken = used.get(kind) ?? new Set();
    used.set(kind, taken);
    for (const step of steps) {
      if (taken.has(step))
        fail(`"${kind.name}" uses one fold, "${step.operator}", twice. Call fold() for each use.`);
      if (taken.has(step.channel))
        fail(
          `Two chains of "${kind.name}" share on the default channel. Give one its own: { channel }.`,
        );
      if (step.remembers) taken.add(step);
      if (step.channel === 'team') taken.add(step.channel);
    }
  }
}
