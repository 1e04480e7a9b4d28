import { inspected } from '../../streams/chain/inspection.js';
import type { World } from '../../world/agent.js';
import { groups } from '../../base/groups.js';
import { keyOf, type Assignation } from './assignation.js';
import type { Family, Party } from './family.js';
import { Line, type LineContext, type Tuple } from './line.js';
import { TurnLedger } from './operative.js';
import { draw, pick } from './pick.js';
import { explainSelection, explainSpent, explainUpdates, type Attempt } from './reasons.js';

/** Lines whose realizable tuples go to their policy together. */
type Pool = readonly Line[];

/** The lines of one priority. */
interface Level {
  /** For each policy, its pools. */
  readonly policies: readonly (readonly Pool[])[];
  /** Its line, if it has only one. */
  readonly only: Line | undefined;
}

/** One family's row of a matrix: what a member does in each phase of a tick. */
export class MatrixRow {
  readonly updates: boolean;
  readonly acts: boolean;
  readonly #updates: Line[][];
  readonly #levels: Level[];
  readonly #ledger: TurnLedger;
  /** The matrix's name, for its reasons. */
  readonly #name: string;

  constructor(family: Family, assignations: readonly Assignation[], context: LineContext) {
    const lines = widest(assignations).map((assignation) => new Line(assignation, context));
    this.#updates = byPriority(lines.filter(({ assignation }) => assignation.update));
    this.#levels = byPriority(lines.filter(({ assignation }) => !assignation.update)).map(levelOf);
    this.#name = context.name;
    this.#ledger = new TurnLedger(family);
    this.updates = this.#updates.length > 0;
    this.acts = this.#levels.length > 0;
  }

  /** Performs every realizable update, until an exclusive one or the source's death. */
  update(source: Party, world: World, input: unknown): void {
    const performed: Line[] | undefined = inspected() ? [] : undefined;
    const levels = this.#updates;
    levels: for (let level = 0; level < levels.length; level++) {
      const ties = levels[level];
      const lines = ties.length > 1 ? source.random.shuffled(ties) : ties;
      for (let i = 0; i < lines.length; i++) {
        const line = lines[i];
        if (!line.ready(source, input)) continue;
        line.perform(source, undefined, world, input);
        performed?.push(line);
        if (line.exclusive || source.alive === false) break levels;
      }
    }
    if (performed) explainUpdates(this.#name, performed);
  }

  /** Selects and performs one interaction, if the source is operative and any is realizable. */
  act(source: Party, world: World, input: unknown): Tuple | undefined {
    if (this.#ledger.isSpent(source, world))
      return inspected() ? explainSpent(this.#name) : undefined;
    const attempts: Attempt[] | undefined = inspected() ? [] : undefined;
    const levels = this.#levels;
    let chosen: Tuple | undefined;
    for (let i = 0; i < levels.length && !chosen; i++) {
      const { only, policies } = levels[i];
      if (!only || attempts) chosen = select(policies, source, world, input, attempts);
      else if (only.ready(source, input))
        chosen = only.target
          ? pickFrom(only.collect(source, world, input, undefined), source, input)
          : only.alone;
    }
    if (attempts) explainSelection(this.#name, attempts, chosen);
    if (!chosen) return undefined;
    this.#ledger.spend(source, world);
    chosen.line.perform(source, chosen.target, world, input);
    return chosen;
  }
}

/** Each policy nominates one of its pools' picks, and one nominee is drawn. */
function select(
  policies: Level['policies'],
  source: Party,
  world: World,
  input: unknown,
  attempts: Attempt[] | undefined,
): Tuple | undefined {
  const nominees: Tuple[] = [];
  for (const pools of policies) {
    const picks: Tuple[] = [];
    for (const pool of pools) {
      const tuples: Tuple<Party>[] = [];
      for (const line of pool) {
        const before = tuples.length;
        const failed = attempts && new Set<string>();
        const ready = line.ready(source, input, failed);
        if (ready && line.target) line.collect(source, world, input, tuples, failed);
        else if (ready) tuples.push(line.alone as Tuple<never>);
        attempts?.push({ line, ready, failed: [...(failed ?? [])], tuples: tuples.slice(before) });
      }
      const picked = pickFrom(tuples, source, input);
      if (picked) picks.push(picked);
    }
    if (picks.length > 0) nominees.push(draw(picks, source));
  }
  return nominees.length > 0 ? draw(nominees, source) : undefined;
}

const pickFrom = (
  tuples: Tuple<Party>[] | undefined,
  source: Party,
  input: unknown,
): Tuple | undefined => (tuples?.length ? pick(tuples, source, input) : undefined);

function levelOf(lines: Line[]): Level {
  return {
    policies: groups(lines, ({ policy }) => policy.text.toLowerCase()).map((like) =>
      groups(like, poolOf),
    ),
    only: lines.length === 1 ? lines[0] : undefined,
  };
}

/** RANDOM pools all its lines, a pick of one pools an interaction's, and a list has one family. */
function poolOf(line: Line): unknown {
  const { type } = line.policy;
  if (type === 'RANDOM') return type;
  return ['RANDOM-INT', 'BEST', 'PRORATA'].includes(type)
    ? line.assignation.interaction.name
    : line;
}

const byPriority = (lines: Line[]): Line[][] =>
  groups(lines, ({ assignation }) => assignation.priority).sort(
    ([a], [b]) => b.assignation.priority - a.assignation.priority,
  );

/** Of lines that differ only in distance, the one that reaches farthest: a pair counts once. */
const widest = (assignations: readonly Assignation[]): Assignation[] =>
  groups(assignations, (assignation) => keyOf({ ...assignation, distance: 0 })).map((like) =>
    like.reduce((a, b) => (b.distance > a.distance ? b : a)),
  );
