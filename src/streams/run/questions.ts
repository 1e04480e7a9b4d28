import { messageOf } from '../../base/errors.js';
import { immutable } from '../../base/plain.js';
import type { Table } from '../../world/storage/table.js';
import type { Asking } from '../chain/transducer.js';
import type { OpenQuestion, Reply } from '../operators/ask.js';
import type { Command, Inbox } from './inbox.js';
import type { Slots, SlotUse } from './slots.js';

/** The name of the command that brings an answer in. */
export const ANSWER = 'pincer:answer';

/** Why a run that has asked a question cannot make its next tick at once. */
export const UNANSWERED =
  'An agent has asked a question, and no answer can arrive while the run makes tick after tick. ' +
  'Use await run.finishAsync() or for await (const snapshot of run), or make one tick at a time.';

/** The payload of an answer's command. With no reply, it records that none had come by its tick. */
export interface Answer {
  readonly id: number;
  /** The name of the operator's slot. */
  readonly to: string;
  /** The tick of the question. */
  readonly asked: number;
  readonly reply?: Reply;
}

const keyOf = ({ id, to, asked }: Answer): string => `${id} ${asked} ${to}`;

/** One `ask` of a model, with its questions that wait to be put and those that are in flight. */
interface AskQueue {
  readonly use: SlotUse;
  readonly waiting: Set<PendingQuestion>;
  /** `waiting`, sorted so that the next to be put is last. It may still hold some that were withdrawn. */
  order: PendingQuestion[];
  readonly inFlight: Set<PendingQuestion>;
  /** By agent, the tick of its last reply. */
  readonly replied: Map<number, number>;
}

/** A question that has no reply yet. */
interface PendingQuestion {
  readonly queue: AskQueue;
  readonly address: Answer;
  readonly question: OpenQuestion;
  readonly abort: AbortController;
}

/**
 * Puts the snapshot's open questions to their deciders, between ticks, and sends the replies in as
 * commands. A question that the commands of an earlier run have dealt with is not put again.
 */
export class QuestionDispatcher {
  private readonly queues: AskQueue[];
  private open = new Map<string, PendingQuestion>();
  /** For each question that an earlier run has dealt with, the tick up to which it did. */
  private readonly logged = new Map<string, number>();
  private tick = 0;
  private waiters: (() => void)[] = [];

  constructor(
    private readonly slots: Slots,
    private readonly inbox: Inbox,
    commands: readonly Command[],
  ) {
    this.queues = slots.uses
      .filter(({ transducer }) => transducer.asks)
      .map((use) => ({
        use,
        waiting: new Set(),
        order: [],
        inFlight: new Set(),
        replied: new Map(),
      }));
    for (const { tick, name, payload } of this.queues.length > 0 ? commands : [])
      if (name === ANSWER) this.logged.set(keyOf(payload as Answer), tick);
  }

  /** Whether the model has a chain that asks. */
  get possible(): boolean {
    return this.queues.length > 0;
  }

  /** Whether any question has no reply yet. */
  get pending(): boolean {
    return this.queues.some(({ waiting, inFlight }) => waiting.size + inFlight.size > 0);
  }

  /** Commands which record that the open questions have had no reply so far. */
  get unanswered(): Command[] {
    return [...this.open]
      .filter(([key]) => this.logged.get(key) !== this.tick)
      .map(([, pending]) => this.noReplyCommand(pending));
  }

  /** Resolves once no question is pending. */
  settled(): Promise<void> {
    return this.pending ? new Promise((resolve) => this.waiters.push(resolve)) : Promise.resolve();
  }

  /** Takes up the new questions of a tick, and gives up those that timed out or whose agents died. */
  update(tick: number): void {
    const before = this.open;
    this.tick = tick;
    this.open = new Map();
    for (const queue of this.queues) {
      const { name: to, table, values } = this.slots.attached(queue.use);
      for (let row = 0; row < table.count; row++) {
        const question = values[0].data[row] as OpenQuestion | undefined;
        if (question === undefined || question.reply) continue;
        const address = { id: table.ids.data[row], to, asked: question.tick };
        const key = keyOf(address);
        if ((this.logged.get(key) ?? 0) > tick) continue;
        const pending = before.get(key) ?? {
          queue,
          address,
          question,
          abort: new AbortController(),
        };
        if (!before.delete(key)) queue.waiting.add(pending);
        this.open.set(key, pending);
      }
      orderWaiting(queue, table);
    }
    for (const pending of before.values())
      if (this.withdraw(pending)) this.inbox.record(this.noReplyCommand(pending));
    queueMicrotask(() => this.dispatch());
  }

  /** Replies to an agent's first pending question in place of its decider. Returns whether it has one. */
  answer(id: number, reply: Reply): boolean {
    const pending = [...this.open.values()].find((it) => it.address.id === id && this.withdraw(it));
    if (pending) this.send(pending, reply);
    return pending !== undefined;
  }

  /** Gives up every question, as the run ends. */
  close(): void {
    for (const pending of this.open.values()) this.withdraw(pending);
    this.dispatch();
  }

  private noReplyCommand({ address }: PendingQuestion): Command {
    return immutable({ tick: this.tick, name: ANSWER, payload: address });
  }

  /** Returns whether it was still pending. */
  private withdraw(pending: PendingQuestion): boolean {
    const { waiting, inFlight } = pending.queue;
    if (!inFlight.delete(pending)) return waiting.delete(pending);
    pending.abort.abort();
    return true;
  }

  private dispatch(): void {
    for (const { use, waiting, order, inFlight } of this.queues) {
      const asking = use.transducer.asks as Asking;
      while (waiting.size > 0 && inFlight.size < asking.limit) {
        const pending = order.pop() as PendingQuestion;
        if (!waiting.delete(pending)) continue;
        inFlight.add(pending);
        void this.put(pending, asking);
      }
    }
    if (!this.pending) for (const resolve of this.waiters.splice(0)) resolve();
  }

  private async put(pending: PendingQuestion, { decider }: Asking): Promise<void> {
    const { queue, question, abort } = pending;
    const reply = await new Promise((resolve) =>
      resolve(decider(question.self as never, question.input as never, { signal: abort.signal })),
    )
      .then((answer): Reply => ({ answer: immutable(answer) }))
      .catch((error): Reply => ({ error: messageOf(error) }));
    if (queue.inFlight.delete(pending)) this.send(pending, reply);
  }

  private send({ queue, address }: PendingQuestion, reply: Reply): void {
    queue.replied.set(address.id, this.tick);
    const payload = { ...address, reply };
    this.inbox.queue(immutable({ tick: this.tick + 1, name: ANSWER, payload }));
    queueMicrotask(() => this.dispatch());
  }
}

/** Sorts the waiting questions. Those who have gone longest without a reply go first, so that a timeout starves nobody. */
function orderWaiting(queue: AskQueue, table: Table): void {
  const { waiting, replied } = queue;
  const last = ({ address }: PendingQuestion): number => replied.get(address.id) ?? -1;
  queue.order = [...waiting].sort((a, b) => last(a) - last(b)).reverse();
  if (replied.size > 2 * table.count)
    for (const id of replied.keys()) if (table.rowOf(id) < 0) replied.delete(id);
}

/** Gives a reply to the question that it is for, if that is still open. */
export function enterAnswer(slots: Slots, { id, to, asked, reply }: Answer): void {
  for (const use of reply ? slots.uses : []) {
    if (use.slot.name !== to || !use.transducer.asks) continue;
    const { table, values } = slots.attached(use);
    const row = table.rowOf(id);
    const question = values[0].data[row] as OpenQuestion | undefined;
    if (question?.tick === asked) values[0].put(row, { ...question, reply });
  }
}
