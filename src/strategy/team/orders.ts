/** What passes between a team and each member. Both are memories of the member. */
import { memory } from '../../world/memory.js';
import { ORDERS, REPORTS } from '../../world/snapshot/records.js';
import type { Sighting } from '../inference/sighting.js';
import type { InheritedOrders } from './team-state.js';

/** What a team has told one member. */
export interface Orders extends InheritedOrders {
  /** The name of the member's own team. */
  readonly team: string;
  /** The strategy that the team plays. */
  readonly strategy: string;
  /** The member's place in the strategy, from 0. */
  readonly role: number;
  /** The policy of that role. */
  readonly policy: string;
}

/** A sighting of a member of `team`, which may be left out by a team that watches only one. */
export type Report = Sighting & { readonly team?: string };

/** A member's orders, or null while it is in no team. */
export const orders = memory<Orders | null>(ORDERS, null);

/** What a member has reported in this tick and the last. */
export const reports = memory<readonly { tick: number; seen: readonly Report[] }[]>(REPORTS, []);
