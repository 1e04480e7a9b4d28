import type { Subscription } from 'rxjs';
import { fail, show } from '../../base/errors.js';
import { toJson } from '../../base/files/to-json.js';
import type { Refusal } from '../../streams/run/inbox.js';
import type { Run } from '../../streams/run/run.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { ControlledAgent, ControlledAgents } from './controlled-agents.js';
import { anyControlled } from './controlled.js';
import type { EnvironmentOptions } from './options.js';
import { misfit, type ValueSpace } from './spaces.js';

/** The command that carries a step's actions into the run. */
export const COMMAND = 'environment.act';

/** One run of an environment. `Environment` turns its results into records, and `Batch` into arrays. */
export class EnvironmentEpisode<P, F, O> {
  #refusal: Refusal | undefined;

  constructor(
    readonly running: Run<P>,
    readonly controlled: ControlledAgents<F, O>,
    private readonly options: EnvironmentOptions<P, F, unknown, ValueSpace>,
  ) {
    if (running.done) controlled.members = [];
    this.#checkObservations(controlled.members);
  }

  /** Keeps any refusal of the actions for `step` to report. While it is subscribed, the run throws none. */
  watchRefusals(): Subscription {
    return this.running.refusal$.subscribe((refusal) => {
      if (refusal.name === COMMAND) this.#refusal = refusal;
    });
  }

  /** The command's payload for an action of each member. It throws before anything has changed. */
  payloadOf(actionOf: (member: ControlledAgent<F, O>) => unknown): unknown[] {
    const { members, kinds } = this.controlled;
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
  step(payload: unknown[]): ControlledAgent<F, O>[] {
    const { running, controlled, options } = this;
    try {
      this.#send(payload);
      const { nextId } = running.snapshot;
      for (const member of controlled.members) member.reward = 0;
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
      controlled.members = [];
      running.stop();
      throw error;
    }
  }

  /** A run that keeps no log needs no frozen copy of the payload. */
  #send(payload: unknown[]): void {
    const { inbox, snapshot } = this.running;
    if (inbox.logged) return this.running.send(COMMAND, payload as never);
    inbox.queue({ tick: snapshot.tick + 1, name: COMMAND, payload: payload });
  }

  /** Adds the rewards of one tick, for each agent that was alive when it began. */
  #addRewards(snapshot: Snapshot, previous: Snapshot): void {
    for (const member of this.controlled.members) {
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
  #conclude(firstNewborn: number): ControlledAgent<F, O>[] {
    const { running, controlled } = this;
    const { done } = running;
    const ended = done && Boolean(running.definition.until?.(running.snapshot));
    // A newborn that will never act is worth introducing only if it has earned something.
    const reported = controlled.members.filter(
      ({ id, reward, data }) => id < firstNewborn || reward !== 0 || (!done && data),
    );
    this.#checkObservations(reported);
    for (const member of reported) {
      member.terminated = ended || !member.data;
      // Even one that has just died, since RLlib ends an episode only when all have the same mark.
      member.truncated = done && !ended;
    }
    controlled.members = done ? [] : reported.filter(({ data }) => data);
    return reported;
  }

  #checkObservations(members: readonly ControlledAgent<F, O>[]): void {
    const { observations } = this.options;
    for (const { name, observation } of members) {
      const wanted = observations && misfit(observations, observation);
      if (wanted)
        fail(`The observation of "${name}" must be ${wanted}, not ${toJson(observation)}.`);
    }
  }
}
