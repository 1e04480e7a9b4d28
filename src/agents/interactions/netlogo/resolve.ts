import { show, suggest } from '../../../base/errors.js';
import { faultsOf, namesIn, needsOf, type Change } from '../assignation.js';
import type { Families } from '../family.js';
import type { InteractionData } from '../interaction.js';
import { match } from '../names.js';
import type { InteractionBlock } from './parse-interactions.js';
import { readMatrix, type MatrixLine } from './parse-matrix.js';
import { ProblemReport, type Source } from './source.js';

/** The interactions that a matrix file may name. Those that came from a file know their lines. */
export type KnownInteractions = readonly (Partial<InteractionBlock> & {
  interaction: InteractionData;
})[];

/** The changes that a matrix file makes. Throws a `FileError` unless `families` can carry them out. */
export function readChanges(
  source: Source,
  library: KnownInteractions,
  families: Families,
): Change[] {
  const report = new ProblemReport();
  const changes = resolve(readMatrix(source, report), library, families, report);
  report.close();
  return changes;
}

/**
 * Joins each line to its interaction and its families, and reports the names that are unknown.
 * Without `families`, any family is accepted, and takes its first spelling.
 */
export function resolve(
  lines: readonly MatrixLine[],
  library: KnownInteractions,
  families: Families | undefined,
  report: ProblemReport,
): Change[] {
  const blocks = new Map(library.map((block) => [block.interaction.name.toLowerCase(), block]));
  const names = Object.keys(families ?? {});
  const spellings = new Map<string, string | undefined>();
  const uses = new PrimitiveUses();
  return lines.flatMap(({ file, line, ...written }) => {
    const unknown = (what: string, name: string, known: string[]): undefined =>
      report.error(file, line, `There is no ${what} ${show(name)}. ${suggest(name, known)}`);
    const familyOf = (name: string): string | undefined => {
      const key = name.toLowerCase();
      if (!spellings.has(key)) spellings.set(key, families ? match(name, names) : name);
      return spellings.get(key) ?? unknown('family', name, names);
    };
    const source = familyOf(written.source);
    const block =
      blocks.get(written.interaction.toLowerCase()) ??
      unknown(
        'interaction',
        written.interaction,
        [...blocks.values()].map((b) => b.interaction.name),
      );
    const target = written.target && familyOf(written.target);
    if (!source || !block || target === undefined) return [];
    const change = { ...written, source, interaction: block.interaction, target };
    if (families)
      for (const { message, call } of [
        ...faultsOf(change, families),
        ...uses.clashes(change, families),
      ]) {
        const at = call && block.calls?.get(call);
        if (at) report.error(block.file as string, at, message);
        else report.error(file, line, message);
      }
    return change;
  });
}

/** Notices a test and an action, such as `open?` and `open`, that would share one function. */
class PrimitiveUses {
  readonly #first = new Map<string, { primitive: string; isAction: boolean }>();

  *clashes(change: Change, families: Families): Generator<{ message: string; call?: string }> {
    for (const need of needsOf(change)) {
      const { family, primitive, isAction, call } = need;
      const name = match(primitive, namesIn(families[family]));
      const key = `${family} ${name}`;
      const first = this.#first.get(key) ?? need;
      this.#first.set(key, first);
      if (!name || first.isAction === isAction) continue;
      const [test, action] = isAction ? [first.primitive, primitive] : [primitive, first.primitive];
      if (test.toLowerCase() === action.toLowerCase()) continue;
      const message = `The test "${test}" and the action "${action}" both match "${name}" in family "${family}". Give it a primitive for each, named as here.`;
      yield { message, call };
    }
  }
}
