import type { OperatorFunction } from 'rxjs';
import { positive, whole } from '../../base/errors.js';
import { callable, checkOptions } from '../../base/options.js';
import { immutable, plain } from '../../base/plain.js';
import type { Agent, AgentData } from '../../world/agent.js';
import { transducerOperator } from '../chain/plan.js';
import { NOTHING, type Asking, type Port } from '../chain/transducer.js';

/** An asynchronous decider. It gets frozen copies, and `signal` aborts once nobody waits for it. */
export type AsyncDecider<F, In, Out> = (
  self: AgentData<F>,
  input: In,
  options: { readonly signal: AbortSignal },
) => Out | PromiseLike<Out>;

/** What a chain gets in place of an answer, if it has no `fallback`. */
export interface NoAnswer {
  /** The message of the rejection, or `timeout`. */
  readonly error: string;
}

/** The options of a chain's `ask`. */
export interface AskOptions<F, In, Out> {
  /** Simulated seconds after which the agent stops waiting. By default it waits for ever. */
  timeout?: number;
  /** Decides in place of the answer, after a timeout or a rejection. */
  fallback?: (self: Agent<F>, input: In, error: string) => Out;
  /** How many of its questions may be in flight at once. The rest wait in line. The default is 16. */
  limit?: number;
}

/** How a question came out. */
export type Reply = { readonly answer: unknown } | NoAnswer;

/** An agent's open question, as the snapshot holds it. */
export interface OpenQuestion {
  /** The tick in which it was asked. */
  readonly tick: number;
  readonly self: AgentData;
  readonly input: unknown;
  readonly reply?: Reply;
}

export function ask(
  decider: Asking['decider'],
  options: AskOptions<object, unknown, unknown> = {},
): OperatorFunction<unknown, unknown> {
  callable(decider, 'The first argument of ask()');
  const {
    timeout,
    fallback = (_: Agent, __: unknown, error: string): NoAnswer => ({ error }),
    limit = 16,
  } = checkOptions(options, 'ask()', {
    timeout: positive,
    fallback: callable,
    limit: (value, what) => whole(value, what, 1),
  });

  const questionAt = (port: Port): OpenQuestion | undefined => port.value(0);
  const settle = (port: Port, { input }: OpenQuestion, reply: Reply): void => {
    port.setValue(0, undefined);
    port.wakeAt(Infinity, 0);
    const self = port.self as unknown as Agent;
    const decision = 'answer' in reply ? reply.answer : plain(fallback(self, input, reply.error));
    if (decision !== undefined) port.emit(decision);
    else port.self.$table.turn.finish();
  };
  return transducerOperator('ask', {
    layout: { timer: 'idle', values: ['question'] },
    asks: { decider, limit },
    next(port, input) {
      if (questionAt(port)) return NOTHING;
      const { self } = port;
      port.setValue(0, immutable({ tick: self.world.tick, self, input }));
      if (timeout !== undefined) port.wakeIn(1000 * timeout);
      return NOTHING;
    },
    wake(port) {
      const question = questionAt(port) as OpenQuestion;
      if (!question.reply) settle(port, question, { error: 'timeout' });
    },
    poll(port) {
      const question = questionAt(port);
      if (question?.reply) settle(port, question, question.reply);
    },
    busy: (port) => questionAt(port) !== undefined,
  });
}
