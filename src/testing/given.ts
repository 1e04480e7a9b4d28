import { pipe, type OperatorFunction } from 'rxjs';
import { fail, suggest, trueOrFalse } from '../base/errors.js';
import { callable, checkArity, checkOptions } from '../base/options.js';
import { AgentKind, Behaviour } from '../streams/kind.js';
import type { EventType } from '../streams/operators/events.js';
import { operators, type Operators } from '../streams/operators/operators.js';
import { model, type Definition } from '../streams/run/model.js';
import { run, type Run } from '../streams/run/run.js';
import { sequential } from '../streams/run/stages/sequential.js';
import type { Stage } from '../streams/run/stages/stage.js';
import type { Snapshot } from '../world/snapshot/snapshot.js';
import { assertSame, type ExpectOptions } from './diagram.js';
import { playing, recording } from './ends.js';
import { parse, type Diagram, type Legend, type Marble } from './parse.js';

/** The options of `through`: the agents and the world in which a chain is tested. */
export interface TrialOptions<F> extends Pick<Definition, 'space' | 'setup'> {
  /** The fields of the agent, or of each agent in the order of the diagrams. */
  fields?: Partial<F> | readonly Partial<F>[];
  /** Seconds in a frame. The default is a millisecond, so `delay(3)` is three frames. */
  step?: number;
  /** The seed of the run. By default it is always the same. */
  seed?: string | number;
  /** Whether the chain runs in a sequential stage. The default is a simultaneous one. */
  sequential?: boolean;
  /** Stages that run after the chain, such as the behaviour of an agent that it tells something. */
  stages?: readonly Stage[];
}

type Chain = OperatorFunction<unknown, unknown>;

/** One diagram, or one for each named teammate. */
type Diagrams = string | Readonly<Record<string, string>>;
type Expected<D> = D extends string ? string : { [Name in keyof D]?: string };

/** A marble test that has its percepts, and waits for more inputs or for its chain. */
export interface Given<D, In> {
  /** Adds events, which the agents hear in the frames of their marbles. Each letter stands for an event's data. */
  told<T>(event: EventType<T>, diagrams: Expected<D>, values?: Legend<T>): Given<D, In>;
  /** Adds the answers to the agents' questions, with `#` for a rejection. The decider of `ask` is never called. */
  answered(diagrams: Expected<D>, values?: Legend<unknown>): Given<D, In>;
  /** Sends the percepts through a chain, as agents of `kind` with ids from 0. */
  through<F, Out>(
    kind: AgentKind<F>,
    chain: (operators: Operators<F>) => OperatorFunction<In, Out>,
    options?: TrialOptions<F>,
  ): Trial<D, Out>;
  /** Tests a behaviour as a model has it. Each marble gives the agent a turn, so the number of the tick enters its chain. */
  through<F, Out>(behaviour: Behaviour<F, Out>, options?: TrialOptions<F>): Trial<D, Out>;
}

/** A marble test that has its chain, and waits for what to expect. */
export interface Trial<D, Out> {
  /** Runs for as long as the longest diagram, and returns the last snapshot. Throws on a difference. */
  expect(diagrams: Expected<D>, values?: Legend<Out>, options?: ExpectOptions): Snapshot;
}

/** Diagrams of something that comes from outside, and how to send in one of their marbles. */
interface Outside {
  readonly diagrams: Diagrams;
  readonly values: Legend<unknown> | undefined;
  readonly send: (running: Run, id: number, marble: Marble) => void;
}

/**
 * Starts a marble test: percepts in, decisions out, one frame a tick. The chain runs fused if it
 * would in a model.
 *
 * @example
 * given('a-ab', { a: 9, b: 1 })
 *   .through(sheep, ({ decide }) => decide((self, gap) => (gap < 5 ? 'flee' : 'graze')))
 *   .expect('g-gf', { g: 'graze', f: 'flee' });
 */
export function given<D extends Diagrams, In = string>(
  diagrams: D,
  values?: Legend<In>,
): Given<D, In> {
  checkArity(arguments, 2, 'given()', 'Give options to through().');
  return withInputs(diagrams, values, []);
}

function withInputs<D extends Diagrams, In>(
  diagrams: D,
  values: Legend<In> | undefined,
  outside: readonly Outside[],
): Given<D, In> {
  const names = Object.keys(byName(diagrams));
  const also = (more: unknown, legend: Outside['values'], send: Outside['send']): Given<D, In> =>
    withInputs(diagrams, values, [
      ...outside,
      { diagrams: more as Diagrams, values: legend, send },
    ]);
  return {
    told: (event, more, legend) =>
      also(more, legend, (running, id, { notification: n }) => {
        if (n.kind !== 'N') fail('Events never end, so their diagram has no | or #.');
        running.tell(id, event as EventType, n.value);
      }),
    answered: (more, legend) => also(more, legend, answer),
    through: (...subject: unknown[]): Trial<D, unknown> => ({
      expect(expectedDiagrams, legend, expectOptions) {
        const { build, options = {} } = subjectOf(subject);
        checkTrial(options, names.length);
        const { fields, space, setup, stages = [], step = 0.001, seed = 'marbles' } = options;
        let frames = 0;
        /** Each agent's diagram, in order of id. */
        const read = (all: unknown, letters?: Legend<unknown>): (Diagram | undefined)[] => {
          const named = byName(all as Diagrams);
          for (const name of Object.keys(named))
            if (!names.includes(name)) fail(`No agent is named "${name}". ${suggest(name, names)}`);
          const each = names.map((name) =>
            name in named ? parse(named[name], letters, step) : undefined,
          );
          frames = Math.max(frames, ...each.map((diagram) => diagram?.frames ?? 0));
          return each;
        };
        const percepts = read(diagrams, values).map((diagram) => diagram?.marbles ?? []);
        const expected = read(expectedDiagrams, legend);
        const sendings = outside.flatMap(({ diagrams, values, send }) =>
          read(diagrams, values).flatMap((diagram, id) =>
            (diagram?.marbles ?? []).map((marble) => ({ id, marble, send })),
          ),
        );

        const actual = names.map((): Marble[] => []);
        const behaviour = build(playing(percepts), recording(actual));
        const trial = model('marbles', {
          space,
          step,
          setup(world) {
            world.populate(
              behaviour.kind,
              names.length,
              (i) => ((Array.isArray(fields) ? fields[i] : fields) ?? {}) as never,
            );
            setup?.(world);
          },
          stages: [options.sequential ? sequential(behaviour) : behaviour, stages],
        });
        const running = run(trial, { seed, ticks: frames }) as unknown as Run;
        try {
          for (let frame = 0; frame < frames; frame++) {
            for (const { id, marble, send } of sendings)
              if (marble.frame === frame) send(running, id, marble);
            running.step();
          }
        } finally {
          running.stop();
        }
        const comparisons = expected.flatMap((diagram, id) =>
          diagram
            ? { label: names[id] && `${names[id]} `, expected: diagram.marbles, actual: actual[id] }
            : [],
        );
        assertSame(comparisons, { frames, step, legend }, expectOptions);
        return running.snapshot;
      },
    }),
  };
}

/** What `through` was given: how to build the behaviour between the two ends of a test, and the options. */
function subjectOf([subject, second, third]: unknown[]): {
  build: (first: OperatorFunction<number, unknown>, last: Chain) => Behaviour;
  options: TrialOptions<unknown> | undefined;
} {
  if (subject instanceof Behaviour) {
    const { kind, chain, source, enabled } = subject as Behaviour;
    const tick = (operators as Operators<unknown>).decide((self) => self.world.tick);
    return {
      build: (first, last) => new Behaviour(kind, pipe(first, tick, chain, last), source, enabled),
      options: second as TrialOptions<unknown> | undefined,
    };
  }
  if (!(subject instanceof AgentKind) || typeof second !== 'function')
    fail('through() takes a behaviour alone, or a kind and a function that builds a chain.');
  const chain = second as (operators: Operators<unknown>) => Chain;
  return {
    build: (first, last) => subject.does((own) => pipe(first, chain(own), last)),
    options: third as TrialOptions<unknown> | undefined,
  };
}

function answer(running: Run, id: number, { frame, notification: n }: Marble): void {
  if (n.kind === 'C') fail('Answers never end, so their diagram has no |.');
  if (!running.questions.answer(id, n.kind === 'N' ? { answer: n.value } : { error: 'error' }))
    fail(
      `The answer in frame ${frame} finds no open question. One comes a frame after its question at the soonest.`,
    );
}

function checkTrial<F>(options: TrialOptions<F>, agents: number): void {
  const { fields } = checkOptions(options, 'through()', {
    fields: undefined,
    space: undefined,
    setup: callable,
    step: undefined,
    seed: undefined,
    sequential: trueOrFalse,
    stages: undefined,
  });
  if (Array.isArray(fields) && fields.length > agents)
    fail(
      `through() has fields for ${fields.length} agents, and diagrams for ${agents}. Give each a diagram.`,
    );
}

const byName = (diagrams: Diagrams): Readonly<Record<string, string>> =>
  typeof diagrams === 'string' ? { '': diagrams } : diagrams;
