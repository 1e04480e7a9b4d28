import { checkKeys, fail, whole } from '../../base/errors.js';
import type { World } from '../../world/agent.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { WorldSnapshot } from '../../world/snapshot/world-snapshot.js';
import type { Command } from './inbox.js';
import type { TeamParams } from './team-params.js';

/** The options of `run`, `simulate` and `host`. */
export interface RunOptions<P = Record<string, unknown>> {
  /** Any text or number. Without one, a seed is generated, and `run.seed` tells it. */
  seed?: string | number;
  /** Values for some of the model's parameters. The rest take their defaults. */
  params?: Partial<P> | (Partial<P> & TeamParams);
  /** The tick to stop at, if the model has not ended by then. */
  ticks?: number;
  /** Commands to carry out at their ticks: an earlier run's `commands`, to replay it. */
  commands?: readonly Command[];
  /**
   * A snapshot to start from, in place of the set-up: a rollout. RxJS operators with state of
   * their own start afresh; to go on exactly, use `resume`. The seed defaults to the snapshot's.
   */
  from?: Snapshot;
  /** Changes the starting world, such as into the one that a team believes in. */
  edit?: (world: World) => unknown;
}

/** The names of those options. */
export const RUN_OPTIONS = ['seed', 'params', 'ticks', 'commands', 'from', 'edit'];

/** The options, checked, with the defaults of `ticks` and `commands`. */
export function readRunOptions<P>(
  options: RunOptions<P>,
): RunOptions<P> & { ticks: number; commands: readonly Command[] } {
  checkKeys(options, RUN_OPTIONS, 'run()');
  const { from, commands = [], ticks = Infinity } = options;
  if (from !== undefined && !(from instanceof WorldSnapshot))
    fail(
      '"from" takes a snapshot. For a checkpoint use resume(), and for a saved game, loadGame().',
    );
  for (const { tick } of commands) whole(tick, 'The tick of a command', 1);
  return { ...options, commands, ticks: whole(ticks, 'The number of ticks') };
}
