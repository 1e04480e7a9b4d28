/** What a team has in one run besides its state. One team may serve many runs. */
import { fail } from '../../base/errors.js';
import type { World } from '../../world/agent.js';
import type { WeightAudit } from './weight-audit.js';

interface Enrolled {
  readonly name: string;
  readonly superior: Enrolled | undefined;
}

export interface Enrolment {
  readonly team: Enrolled;
  audit: WeightAudit;
  /** Whether the run's parameters say what it plays. */
  assigned?: boolean;
  /** The most agents that it has had, with those of its sub-teams. */
  largest: number;
}

const enrolments = new WeakMap<World, Map<string, Enrolment>>();

/** Enrols a team in a run, unless it is there. Returns whether it is new. */
export function enrol(world: World, team: Enrolled, audit: () => WeightAudit): boolean {
  const known = enrolments.get(world) ?? new Map<string, Enrolment>();
  if (known.get(team.name)?.team === team) return false;
  if (known.has(team.name))
    fail(`Two teams are named "${team.name}". Declare it once, or give each its own name.`);
  enrolments.set(world, known.set(team.name, { team, audit: audit(), largest: 0 }));
  return true;
}

export const enrolmentOf = (world: World, { name }: Pick<Enrolled, 'name'>): Enrolment =>
  enrolments.get(world)?.get(name) as Enrolment;

/** Tells a member's team, and those above it, that the member has had a turn in `follow`. */
export function noteTurn(
  world: World,
  team: string,
  member: { readonly kind: string },
  follow: unknown,
): void {
  const all = enrolments.get(world);
  for (let at = all?.get(team); at; at = at.team.superior && all?.get(at.team.superior.name))
    if (!at.audit.settled) at.audit.note(member, follow);
}
