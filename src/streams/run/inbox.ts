import { Subject } from 'rxjs';
import { fail, messageOf, suggest } from '../../base/errors.js';
import { immutable } from '../../base/plain.js';
import type { World } from '../../world/agent.js';
import type { Edit } from './engine.js';
import type { Commands } from './model.js';

/** Outside input, and the tick at whose start it applies. */
export interface Command {
  /** The tick before whose stages it is carried out. */
  readonly tick: number;
  /** The name of its handler in the model's `commands`. */
  readonly name: string;
  /** The plain data that the handler gets. */
  readonly payload?: unknown;
}

/** A command that was not carried out. The run goes on without it. */
export interface Refusal extends Command {
  /** The message of what its handler threw. */
  readonly reason: string;
}

const MAX_WAITING = 1_000_000;

/** The commands that wait for their tick, and the log of those carried out. */
export class Inbox {
  readonly refusals = new Subject<Refusal>();
  /** Absent once the run has had input that cannot be logged. */
  #log: Command[] | undefined = [];
  readonly #waiting = new Map<number, (Edit & { command: Command })[]>();
  readonly #unreported: Refusal[] = [];

  constructor(
    private readonly handlers: Commands,
    /** Pincer's own commands, which change nothing if they throw. */
    private readonly own: Commands,
  ) {}

  get log(): readonly Command[] {
    return (
      this.#log?.slice() ??
      fail(
        'A hosted run keeps no log, so it cannot be replayed. Use run() and run.send() for that.',
      )
    );
  }

  get logged(): boolean {
    return this.#log !== undefined;
  }

  get waiting(): Command[] {
    return [...this.#waiting.values()].flat().map(({ command }) => command);
  }

  stopLogging(): void {
    this.#log = undefined;
  }

  /** Checks, copies and queues one of the model's commands, or else notes its refusal. */
  send({ tick, name, payload }: Command): void {
    try {
      if (!Object.hasOwn(this.handlers, name))
        fail(`There is no command "${name}". ${suggest(String(name), Object.keys(this.handlers))}`);
      this.queue(immutable({ tick, name, payload }));
    } catch (error) {
      this.#refuse({ tick, name, payload }, error);
    }
  }

  /** Takes an earlier run's commands. Those up to `start` are only logged, and the rest are queued. */
  replay(commands: readonly Command[], start: number): void {
    for (const command of commands)
      if (command.tick > start) this.repeat(command);
      else this.record(command);
  }

  /** Queues a command of an earlier run. */
  repeat(command: Command): void {
    if (Object.hasOwn(this.own, command.name)) this.queue(immutable(command));
    else this.send(command);
  }

  /** Logs a command that changes nothing, as if it had been carried out in its tick. */
  record(command: Command): void {
    this.#log?.push(command);
  }

  /** Queues a command as it is, unchecked and uncopied, after the first `at` of its tick. */
  queue(command: Command, at = Infinity): void {
    const atomic = Object.hasOwn(this.own, command.name);
    const handler = (atomic ? this.own : this.handlers)[command.name];
    let edits = this.#waiting.get(command.tick);
    if (!edits) this.#waiting.set(command.tick, (edits = []));
    if (edits.length === MAX_WAITING)
      fail(`At most ${MAX_WAITING} commands can wait for one tick.`);
    const edit = {
      command,
      apply: (world: World) => handler(world, command.payload as never),
      atomic,
      refused: false,
      refuse: (reason: unknown) => this.#refuse(command, reason),
    };
    if (at < edits.length) edits.splice(at, 0, edit);
    else edits.push(edit);
  }

  /** Calls `apply` with the edits due at `tick`, and logs those that it did not refuse. */
  deliver<T>(tick: number, apply: (edits: readonly Edit[]) => T): T {
    const edits = this.#waiting.get(tick);
    if (!edits) return apply([]);
    this.#waiting.delete(tick);
    try {
      return apply(edits);
    } finally {
      // Also if the tick fails, so that the failure replays.
      for (const { command, refused } of edits) if (!refused) this.#log?.push(command);
    }
  }

  /** Tells the subscribers of `refusals` about the new ones, or throws the first if there are none. */
  reportRefusals(): void {
    if (this.#unreported.length === 0) return;
    const refusals = this.#unreported.splice(0);
    if (this.refusals.observed) return refusals.forEach((refusal) => this.refusals.next(refusal));
    const [{ tick, name, reason }] = refusals;
    const others = refusals.length > 1 ? ` So were ${refusals.length - 1} more.` : '';
    fail(
      `Command "${name}" for tick ${tick} was refused: ${reason}${others} The run can go on. To be told and not stopped, subscribe to refusal$.`,
    );
  }

  #refuse(command: Command, reason: unknown): void {
    this.#unreported.push({ ...command, reason: messageOf(reason) });
  }
}
