import type { Problem } from '../../../base/files/file-error.js';
import { checkOptions } from '../../../base/options.js';
import { changed, keyOf, type Assignation, type Change } from '../assignation.js';
import type { Families } from '../family.js';
import type { InteractionData } from '../interaction.js';
import { aMetric, assemble, checkFamilies, type Matrix, type MatrixOptions } from '../matrix.js';
import { readInteractions, type InteractionBlock } from './parse-interactions.js';
import { readMatrix, type MatrixLine } from './parse-matrix.js';
import { resolve } from './resolve.js';
import { ProblemReport, type Source } from './source.js';

/** The two files of a model made with the IODA NetLogo extension. */
export interface Files {
  /** The matrix file, which has an assignation on each line. */
  matrix: Source;
  /** The interactions file, which has a block for each interaction. */
  interactions: Source;
}

const FILE_OPTIONS = { matrix: undefined, interactions: undefined, metric: aMetric };

/**
 * The matrix that a pair of NetLogo files describes, with its primitives bound to `families`.
 * Throws a `FileError` that lists what is wrong in them.
 *
 * @example loadMatrix('termites', { termites, chips }, { matrix: text, interactions: more })
 */
export function loadMatrix<Fs extends Families>(
  name: string,
  families: Fs,
  options: Files & MatrixOptions,
): Matrix<Fs> {
  checkFamilies(name, families);
  checkOptions(options, 'loadMatrix()', FILE_OPTIONS);
  const { changes, blocks } = read(options, families, new ProblemReport());
  return assemble(name, families, changes, blocks, options);
}

/** What `checkFiles` finds. */
export interface CheckedFiles {
  /** The assignations that are left after the matrix file's last line. */
  readonly assignations: readonly Assignation[];
  /** The interactions, as plain data. */
  readonly interactions: readonly InteractionData[];
  /** What was read as NetLogo reads it, but may not be what was meant. */
  readonly warnings: readonly Problem[];
}

/** What a pair of files holds. Families and primitives are checked only if `families` is given. */
export function checkFiles(files: Files, families?: Families): CheckedFiles {
  checkOptions(files, 'checkFiles()', FILE_OPTIONS);
  if (families) checkFamilies('checked', families);
  const report = new ProblemReport();
  const { changes, blocks, lines } = read(files, families, report);
  const present = new Set<string>();
  changes.forEach((change, i) => {
    if (!change.remove) present.add(keyOf(change));
    else if (!present.delete(keyOf(change)))
      report.warn(lines[i].file, lines[i].line, 'No earlier line here adds what this one removes.');
  });
  const interactions = blocks.map(({ interaction }) => interaction);
  return { assignations: changed([], changes), interactions, warnings: report.warnings };
}

function read(
  files: Files,
  families: Families | undefined,
  report: ProblemReport,
): { changes: Change[]; blocks: InteractionBlock[]; lines: MatrixLine[] } {
  const blocks = readInteractions(files.interactions, report);
  const lines = readMatrix(files.matrix, report);
  const changes = resolve(lines, blocks, families, report);
  report.close();
  return { changes, blocks, lines };
}
