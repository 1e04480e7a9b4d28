import type { Identified } from '../agent.js';
import type { End } from '../storage/ties.js';
import { AgentHandle } from './handle.js';
import type { Turn } from './turn.js';

/** Where an agent, a copy of one or an id is stored, unless it is seen to be dead. */
export function endIn(turn: Turn, agent: Identified): End | undefined {
  if (!(agent instanceof AgentHandle) || agent.$table.turn !== turn) return turn.ties.locate(agent);
  const { $table: table, $row: row } = agent;
  return row >= 0 && table.isVisible(row) ? { table, row } : undefined;
}
