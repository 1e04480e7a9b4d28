import { messageOf } from '../../base/errors.js';
import { immutable } from '../../base/plain.js';
import type { Table } from '../../world/storage/table.js';
import type { Asking } from '../chain/transducer.js';
import type { OpenQuestion, Reply } from '../operators/ask.js';
import type { Command, Inbox } from './inbox.js';
import type { Slots, Use } from './slots.js';

export const ANSWER = 'pincer:answer';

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

/** One `ask` of a model, with its questions that are to be put and those that are in flight. */
interface Desk {
  readonly use: Use;
  readonly line: Set<Errand>;
  /** The line in the order in which it is served, from the end. Some may have left it. */
  order: Errand[];
  readonly flying: Set<Errand>;
  /** By agent, the tick of its last reply. */
  readonly replied: Map<number, number>;
}

interface Errand {
  readonly desk: Desk;
  readonly address: Answer;
  readonly question: OpenQuestion;
  readonly abort: AbortController;
}

/**
 * Puts the snapshot's open questions to their deciders, between ticks, and sends the replies in as
 * commands. A question that the commands of an earlier run have dealt with is not put again.
 */
export class QuestionDispatcher {
  private readonly desks: Desk[];
  private errands = new Map<string, Errand>();
  /** For each question that an earlier run has dealt with, the tick up to which it did. */
  private readonly logged = new Map<string, number>();
  private tick = 0;
  private waiters: (() => void)[] = [];

  constructor(
    private readonly slots: Slots,
    private readonly inbox: Inbox,
    commands: readonly Command[],
  ) {
    this.desks = slots.uses
      .filter(({ transducer }) => transducer.asks)
      .map((use) => ({ use, line: new Set(), order: [], flying: new Set(), replied: new Map() }));
    for (const { tick, name, payload } of this.desks.length > 0 ? commands : [])
      if (name === ANSWER) this.logged.set(keyOf(payload as Answer), tick);
  }

  /** Whether the model has a chain that asks. */
  get possible(): boolean {
    return this.desks.length > 0;
  }

  /** Whether any question has no reply yet. */
  get pending(): boolean {
    return this.desks.some(({ line, flying }) => line.size + flying.size > 0);
  }

  /** Commands which record that the open questions have had no reply so far. */
  get unanswered(): Command[] {
    return [...this.errands]
      .filter(([key]) => this.logged.get(key) !== this.tick)
      .map(([, errand]) => this.silence(errand));
  }

  /** Resolves once no question is pending. */
  settled(): Promise<void> {
    return this.pending ? new Promise((resolve) => this.waiters.push(resolve)) : Promise.resolve();
  }

  /** Takes up the new questions of a tick, and gives up those that timed out or whose agents died. */
  update(tick: number): void {
    const before = this.errands;
    this.tick = tick;
    this.errands = new Map();
    for (const desk of this.desks) {
      const { name: to, table, values } = this.slots.attached(desk.use);
      for (let row = 0; row < table.count; row++) {
        const question = values[0].data[row] as OpenQuestion | undefined;
        if (question === undefined || question.reply) continue;
        const address = { id: table.ids.data[row], to, asked: question.tick };
        const key = keyOf(address);
        if ((this.logged.get(key) ?? 0) > tick) continue;
        const errand = before.get(key) ?? { desk, address, question, abort: new AbortController() };
        if (!before.delete(key)) desk.line.add(errand);
        this.errands.set(key, errand);
      }
      arrange(desk, table);
    }
    for (const errand of before.values())
      if (this.withdraw(errand)) this.inbox.record(this.silence(errand));
    queueMicrotask(() => this.dispatch());
  }

  /** Replies to an agent's first pending question in place of its decider. Returns whether it has one. */
  answer(id: number, reply: Reply): boolean {
    const errand = [...this.errands.values()].find(
      (it) => it.address.id === id && this.withdraw(it),
    );
    if (errand) this.send(errand, reply);
    return errand !== undefined;
  }

  /** Gives up every question, as the run ends. */
  close(): void {
    for (const errand of this.errands.values()) this.withdraw(errand);
    this.dispatch();
  }

  private silence({ address }: Errand): Command {
    return immutable({ tick: this.tick, name: ANSWER, payload: address });
  }

  /** Returns whether it was still pending. */
  private withdraw(errand: Errand): boolean {
    const { line, flying } = errand.desk;
    if (!flying.delete(errand)) return line.delete(errand);
    errand.abort.abort();
    return true;
  }

  private dispatch(): void {
    for (const { use, line, order, flying } of this.desks) {
      const asking = use.transducer.asks as Asking;
      while (line.size > 0 && flying.size < asking.limit) {
        const errand = order.pop() as Errand;
        if (!line.delete(errand)) continue;
        flying.add(errand);
        void this.put(errand, asking);
      }
    }
    if (!this.pending) for (const resolve of this.waiters.splice(0)) resolve();
  }

  private async put(errand: Errand, { decider }: Asking): Promise<void> {
    const { desk, question, abort } = errand;
    const reply = await new Promise((resolve) =>
      resolve(decider(question.self as never, question.input as never, { signal: abort.signal })),
    )
      .then((answer): Reply => ({ answer: immutable(answer) }))
      .catch((error): Reply => ({ error: messageOf(error) }));
    if (desk.flying.delete(errand)) this.send(errand, reply);
  }

  private send({ desk, address }: Errand, reply: Reply): void {
    desk.replied.set(address.id, this.tick);
    const payload = { ...address, reply };
    this.inbox.queue(immutable({ tick: this.tick + 1, name: ANSWER, payload }));
    queueMicrotask(() => this.dispatch());
  }
}

/** Orders a line. Those who have gone longest without a reply go first, so that a timeout starves nobody. */
function arrange(desk: Desk, table: Table): void {
  const { line, replied } = desk;
  const last = ({ address }: Errand): number => replied.get(address.id) ?? -1;
  desk.order = [...line].sort((a, b) => last(a) - last(b)).reverse();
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
