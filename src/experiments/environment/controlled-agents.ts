import type { Agent, AgentData, World } from '../../world/agent.js';
import { forgetOffsets } from '../../world/internal.js';
import type { Kind } from '../../world/kind.js';

/** One agent that outside code controls, and how its latest step went. */
export interface ControlledAgent<F, O> {
  readonly name: string;
  readonly kind: Kind<F>;
  readonly id: number;
  /** Its latest, which for a dead agent is its last. */
  observation: O;
  /** The agent in the latest snapshot. It is absent once it has died, and before its first step. */
  data: AgentData<F> | undefined;
  /** How the latest step went. */
  reward: number;
  terminated: boolean;
  truncated: boolean;
  /** In a batch: its row, and what it earned before it had one. */
  row: number;
  owed: number;
}

/** The controlled agents of one episode. Each kind's are named in order of birth: wolf_0, wolf_1… */
export class ControlledAgents<F, O> {
  /** Those that have not yet been reported as done. */
  members: ControlledAgent<F, O>[] = [];
  /** Every name that has been given. */
  readonly names = new Set<string>();
  readonly #counts = new Map<Kind<F>, number>();
  /** Ids only grow, so an agent with a higher one than its kind's is new. */
  readonly #newest = new Map<Kind<F>, number>();

  constructor(
    readonly kinds: readonly Kind<F>[],
    private readonly where: (self: Agent<F>) => boolean,
    private readonly observe: (self: Agent<F>) => O,
  ) {}

  /** Takes the members' observations, and enrols the agents that have been born. */
  update(world: World): void {
    for (const member of this.members) {
      const self = world.find(member.kind, member.id);
      if (self) member.observation = this.#observation(self);
    }
    for (const kind of this.kinds)
      for (const self of world.all(kind)) {
        if (self.id <= (this.#newest.get(kind) ?? -1)) continue;
        this.#newest.set(kind, self.id);
        forgetOffsets(self);
        if (this.where(self)) this.#enrol(kind, self);
      }
  }

  #observation(self: Agent<F>): O {
    forgetOffsets(self);
    return this.observe(self);
  }

  #enrol(kind: Kind<F>, self: Agent<F>): void {
    const count = this.#counts.get(kind) ?? 0;
    const name = `${kind.name}_${count}`;
    this.#counts.set(kind, count + 1);
    this.names.add(name);
    this.members.push({
      name,
      kind,
      id: self.id,
      observation: this.#observation(self),
      data: undefined,
      reward: 0,
      terminated: false,
      truncated: false,
      row: -1,
      owed: 0,
    });
  }
}
