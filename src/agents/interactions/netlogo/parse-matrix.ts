import { show } from '../../../base/errors.js';
import { FAILED_FORMULA } from '../../../base/spreadsheet.js';
import type { Change } from '../assignation.js';
import { parsePolicy } from '../policy.js';
import { COMMENT, GARBLED, NOT_UTF8, open, ProblemReport, wordsIn, type Source } from './source.js';

/** A line of a matrix file. It names its interaction and families as the file spells them. */
export interface MatrixLine extends Change<string> {
  readonly file: string;
  readonly line: number;
}

/** The lines of a matrix file of the IODA NetLogo extension. Throws a `FileError` if any is wrong. */
export function parseMatrix(source: Source): MatrixLine[] {
  const report = new ProblemReport();
  const lines = readMatrix(source, report);
  report.close();
  return lines;
}

const MAX_ASSIGNATIONS = 10_000;
/** What a spreadsheet may put above the rows. */
const HEADING = /^(source,interaction,priority(,|$)|sep=.?$)/i;

export function readMatrix(source: Source, report: ProblemReport): MatrixLine[] {
  const { file, lines, separators = ',()' } = open(source, 'matrix');
  const between = new RegExp(`[\\s${separators.replace(/[\\\]^-]/g, '\\$&')}]+`);
  let count = 0;
  const found = lines.flatMap((text, index) => {
    const line = index + 1;
    const [, sign, rest] = /^([+-]?)\s*(.*)$/s.exec(unquoted(text.trim())) as RegExpExecArray;
    if (!/^[\p{L}\p{N}\ufffd]/u.test(rest)) {
      if (isDisguised(text.trim()))
        report.error(
          file,
          line,
          `This assignation is behind ${show(rest[0])}, which would make it a comment. Begin the line with its source, or with ; if it is a comment.`,
        );
      return [];
    }
    if (++count > MAX_ASSIGNATIONS) {
      report.error(file, line, `A matrix has at most ${MAX_ASSIGNATIONS} lines. Split this one.`);
      report.close();
    }
    const [failed] = FAILED_FORMULA.exec(rest) ?? [];
    if (failed)
      return report.error(file, line, `${failed} is a spreadsheet's error. Mend that cell.`) ?? [];
    const fields = fieldsOf(rest, between);
    if (HEADING.test(fields.join())) return [];
    const read = assignationOf(fields);
    if (typeof read !== 'string') return { ...read, remove: sign === '-', file, line };
    return report.error(file, line, read) ?? [];
  });
  if (count === 0) report.warn(file, 1, 'Every line is empty or a comment, so nobody acts.');
  return found;
}

/** Whether a line that begins with a symbol is an assignation, as a spreadsheet or a paste left it. */
const isDisguised = (text: string): boolean =>
  !COMMENT.test(text.replace(/^"/, '')) && Number.isFinite(numberOf(wordsIn(text)[2] ?? ''));

/** A spreadsheet may quote each field, where a quote would otherwise start a comment. */
const unquoted = (text: string): string =>
  /^"[^\s"]+"[,;\t]/.test(text) ? text.replaceAll('"', '') : text;

function fieldsOf(text: string, between: RegExp): string[] {
  // A semicolon starts a comment, unless one follows the source, as in a European CSV file.
  const semicolons = /^[\p{L}\p{N}_-]+\s*;/u.test(text);
  const [content] = text.split(semicolons ? /#|\/\// : /[;#]|\/\//, 1);
  return content.split(semicolons ? /[\s;]+/ : between).filter(Boolean);
}

const FORM = 'source interaction priority [UPDATE | target distance [policy]]';

/** The assignation that the fields of a line state, or else what is wrong with them. */
function assignationOf(fields: string[]): Change<string> | string {
  if (fields.join().includes(GARBLED)) return NOT_UTF8;
  const [source, interaction, rank, target = 'nobody', reach = '0', rule = 'RANDOM'] = fields;
  const remedy = `Write "${FORM}", or start a comment with ;`;
  if (fields.length < 3) return `This line has ${fields.length} of at least 3 fields. ${remedy}`;
  const priority = numberOf(rank);
  if (!Number.isFinite(priority)) return `The priority ${show(rank)} is not a number. ${remedy}`;
  const update = target.toLowerCase() === 'update';
  const extra = fields.at(update ? 4 : 6);
  const comma = 'A comma separates fields, so write decimals with a point.';
  if (!update && numberOf(rule) >= 0) return `The policy ${show(rule)} is a number. ${comma}`;
  if (extra)
    return `The line is complete before ${show(extra)}. Remove the rest, or put ; before it.`;
  const alone = {
    source,
    interaction,
    priority,
    update,
    target: null,
    distance: 0,
    policy: 'RANDOM',
  };
  if (update) return alone;
  if (numberOf(target) >= 0)
    return `The target ${show(target)} is a number, not a family. ${comma}`;
  const distance = numberOf(reach);
  if (!(distance >= 0))
    return `The distance ${show(reach)} is not a number of 0 or more. Write one such as 1.5, or Infinity.`;

  const policy = parsePolicy(rule);
  if (typeof policy === 'string') return policy;
  return target.toLowerCase() === 'nobody'
    ? alone
    : { ...alone, target, distance, policy: policy.text };
}

function numberOf(text: string): number {
  if (/^\+?infinity$/i.test(text)) return Infinity;
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
}
