import { explain } from '../../streams/chain/inspection.js';
import type { Place } from '../../world/space/space.js';
import { listOf, SPENT, type Line, type Tuple } from './line.js';

/** An interaction with its targets: none if it is degenerate, and several under a list policy. */
export interface Choice {
  readonly interaction: string;
  readonly priority: number;
  /** An agent has an `id`, and a cell a `position`. */
  readonly targets: readonly { family: string; id?: number; position?: Place }[];
}

/** The `detail` of the reason for a selection. Priorities below the chosen one are never tried. */
export interface Selection {
  readonly realizable: readonly Choice[];
  /** The assignations that were tried, and had no realizable tuple. */
  readonly unrealizable: readonly {
    interaction: string;
    priority: number;
    target: string | null;
    because: string;
  }[];
  readonly chosen: Choice | null;
}

/** What came of trying one line. */
export interface Attempt {
  readonly line: Line;
  readonly ready: boolean;
  /** The names of the tests that failed. */
  readonly failed: readonly string[];
  readonly tuples: readonly Tuple[];
}

export function choiceOf({ line, target }: Tuple): Choice {
  const { interaction, priority, target: name } = line.assignation;
  const family = name as string;
  const targets = listOf(target).map((party) =>
    line.target?.kind ? { family, id: party.id } : { family, position: party.position },
  );
  return { interaction: interaction.name, priority, targets };
}

export function explainSelection(
  name: string,
  attempts: readonly Attempt[],
  tuple: Tuple | undefined,
): void {
  const realizable = attempts.flatMap(({ tuples }) => tuples.map(choiceOf));
  const unrealizable = attempts
    .filter(({ tuples }) => tuples.length === 0)
    .map((attempt) => {
      const { interaction, priority, target } = attempt.line.assignation;
      return { interaction: interaction.name, priority, target, because: failureOf(attempt) };
    });
  const chosen = tuple ? choiceOf(tuple) : null;
  const among = realizable.length > 1 ? `, out of ${realizable.length} possibilities` : '';
  const summary = chosen ? describe(chosen) + among : 'nothing is possible';
  const detail: Selection = { realizable, unrealizable, chosen };
  explain({ by: BY, name, summary, detail });
}

export function explainUpdates(name: string, lines: readonly Line[]): void {
  const updates = lines.map(({ assignation }) => assignation.interaction.name);
  explain({
    by: BY,
    name,
    summary: updates.length > 0 ? `every tick: ${updates.join(', ')}` : 'no update applies',
    detail: { updates },
  });
}

export function explainSpent(name: string): undefined {
  explain({ by: BY, name, summary: 'nothing: an interaction has already used its turn' });
}

const BY = 'interactions';

function failureOf({ ready, failed, line: { assignation } }: Attempt): string {
  if (!ready) return `it fails the test "${failed[0]}"`;
  if (failed.length === 0)
    return assignation.distance === 0
      ? 'there is none here'
      : `there is none within ${assignation.distance}`;
  const causes = failed.map((name) =>
    name === SPENT ? 'has had its turn' : `fails the test "${name}"`,
  );
  return `each one in reach ${causes.join(' or ')}`;
}

function describe({ interaction, priority, targets }: Choice): string {
  const names = targets.map(
    ({ family, id, position }) =>
      `${family} ${id ?? `at (${Object.values(position ?? {}).join(', ')})`}`,
  );
  const whom = names.length > 3 ? `${names.length} ${targets[0].family}` : names.join(', ');
  return `${interaction}${whom && ` ${whom}`} at priority ${priority}`;
}
