/** What the teams of one run keep outside the snapshot. None of it shapes the run's results. */
import { fail } from '../../../base/errors.js';
import type { World } from '../../../world/agent.js';
import { state, type State } from '../../../world/state.js';
import type { Roster } from './roster.js';
import type { Members } from './succession.js';
import type { WeightAudit } from './weight-audit.js';

/** One team's part of that. */
export interface TeamRecord {
  readonly roster: Roster;
  audit: WeightAudit;
  /** Whether the run's parameters say what it plays. */
  assigned?: boolean;
  /** Whether the run began with it in the snapshot, and it has yet to assign roles there. */
  inherited?: boolean;
  /** The most agents that it has had, with those of its sub-teams. */
  largest: number;
  /** Its members by role, and the same members in the order of a query: a quick test for no change. */
  lastFound?: { readonly members: Members; readonly present: Members };
}

const RUN_TEAMS = Symbol('teams');

/** The teams of a run. They are a property of its world, which every stage and member can reach. */
export const runTeams = (world: World): RunTeams =>
  ((world as { [RUN_TEAMS]?: RunTeams })[RUN_TEAMS] ??= new RunTeams());

/** The record of a team that has formed in this run. */
export const recordOf = (world: World, { name }: Roster): TeamRecord =>
  runTeams(world).find(name) as TeamRecord;

/** The records of a run's teams, by name, and the states that total their rewards. */
export class RunTeams {
  readonly #records = new Map<string, TeamRecord>();
  readonly #earnings = new Map<string, State<number>>();

  /** Adds a team, unless it is there. Returns whether it is new. */
  add(roster: Roster, audit: () => WeightAudit): boolean {
    const known = this.find(roster.name);
    if (known?.roster === roster) return false;
    if (known)
      fail(`Two teams are named "${roster.name}". Declare it once, or give each its own name.`);
    this.#records.set(roster.name, { roster, audit: audit(), largest: 0 });
    return true;
  }

  find(team: string): TeamRecord | undefined {
    return this.#records.get(team);
  }

  /** Tells a member's team, and those above it, that the member has had a turn in `follow`. */
  noteTurn(team: string, member: { readonly kind: string }, follow: unknown): void {
    for (
      let at = this.find(team);
      at;
      at = at.roster.superior && this.find(at.roster.superior.name)
    )
      if (!at.audit.settled) at.audit.note(member, follow);
  }

  /** The state that totals a policy's rewards. It outlives the members who earned them. */
  earnings(name: string): State<number> {
    let total = this.#earnings.get(name);
    if (!total) this.#earnings.set(name, (total = state(name, 0)));
    return total;
  }
}
