import type { Subscription } from 'rxjs';
import { toJson } from '../recording/json.js';
import type { Refusal } from '../../streams/run/inbox.js';
import type { Run } from '../../streams/run/run.js';
import { fail, show } from '../../base/errors.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { anyControlled } from './controlled.js';
import type { EnvironmentOptions } from './options.js';
import type { Member, Roster } from './roster.js';
import { misfit, type ValueSpace } from './spaces.js';

export const COMMAND = 'environment.act';

/** One run of an environment. It speaks of members, which its callers turn into records or arrays. */
export class Episode<P, F, O> {
  #refusal: Refusal | undefined;

  constructor(
    readonly running: Run<P>,
    readonly roster: Roster<F, O>,
    private readonly options: EnvironmentOptions<P, F, unknown, ValueSpace>,
  ) {
    if (running.done) roster.members = [];
    this.#checkObservations(roster.members);
  }

  /** Hears of refused actions, which `step` then reports. Meanwhile no refusal is thrown. */
  listen(): Subscription {
    return this.running.refusal$.subscribe((refusal) => {
      if (refusal.name === COMMAND) this.#refusal = refusal;
    });
  }

  /** The command's payload for an action of each member. It throws before anything has changed. */
  ordersOf(actionOf: (member: Member<F, O>) => unknown): unknown[] {
    const { members, kinds } = this.roster;
    return members.map((member) => {
      const { name, kind, id } = member;
      const action = actionOf(member);
      const wanted = misfit(this.options.actions, action);
      if (wanted)
        fail(`The action of "${name}" must be ${wanted}, not ${toJson(action).slice(0, 80)}.`);
      return [kinds.indexOf(kind), id, action];
    });
  }

  /** Returns the members to report, each with how the step went. Those that are done then leave. */
  step(orders: unknown[]): Member<F, O>[] {
    const { running, roster, options } = this;
    try {
      this.#send(orders);
      const { nextId } = running.snapshot;
      for (const member of roster.members) member.reward = 0;
      for (let left = options.ticksPerStep ?? 1; left > 0 && !running.done; left--) {
        const previous = running.snapshot;
        const snapshot = running.step();
        if (this.#refusal) fail(`The actions could not be carried out. ${this.#refusal.reason}`);
        if (running.questions.pending)
          fail(
            'An environment cannot wait for the answers of ask(). Give those agents actions too.',
          );
        this.#addRewards(snapshot, previous);
      }
      if (!options.act && !anyControlled())
        fail(
          'Nothing carries the actions out. Give environment() an act, or decide(controlled(…)).',
        );
      return this.#conclude(nextId);
    } catch (error) {
      roster.members = [];
      running.stop();
      throw error;
    }
  }

  /** A run that keeps no log needs no frozen copy of the orders. */
  #send(orders: unknown[]): void {
    const { inbox, snapshot } = this.running;
    if (inbox.logged) return this.running.send(COMMAND, orders as never);
    inbox.queue({ tick: snapshot.tick + 1, name: COMMAND, payload: orders });
  }

  /** Adds the rewards of one tick, for each agent that was alive when it began. */
  #addRewards(snapshot: Snapshot, previous: Snapshot): void {
    for (const member of this.roster.members) {
      const { name, kind, id } = member;
      const before = member.data ?? previous.find(kind, id);
      const now = (member.data = snapshot.find(kind, id));
      if (!before) continue;
      const alive = now !== undefined;
      const reward = this.options.reward(now ?? before, { alive, before, snapshot, previous });
      if (!Number.isFinite(reward))
        fail(`The reward of "${name}" must be a number, not ${show(reward)}.`);
      member.reward += reward;
    }
  }

  /** Agents from `firstNewborn` on were born in this step. */
  #conclude(firstNewborn: number): Member<F, O>[] {
    const { running, roster } = this;
    const { done } = running;
    const ended = done && Boolean(running.definition.until?.(running.snapshot));
    // A newborn that will never act is worth introducing only if it has earned something.
    const reported = roster.members.filter(
      ({ id, reward, data }) => id < firstNewborn || reward !== 0 || (!done && data),
    );
    this.#checkObservations(reported);
    for (const member of reported) {
      member.terminated = ended || !member.data;
      // Even one that has just died, since RLlib ends an episode only when all have the same mark.
      member.truncated = done && !ended;
    }
    roster.members = done ? [] : reported.filter(({ data }) => data);
    return reported;
  }

  #checkObservations(members: readonly Member<F, O>[]): void {
    const { observations } = this.options;
    for (const { name, observation } of members) {
      const wanted = observations && misfit(observations, observation);
      if (wanted)
        fail(`The observation of "${name}" must be ${wanted}, not ${toJson(observation)}.`);
    }
  }
}
