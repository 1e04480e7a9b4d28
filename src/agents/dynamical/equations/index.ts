import { checkArity } from '../../../base/options.js';
import { TextEquations, TextFormula } from '../formula.js';
import { compileEquations, compileFormula } from './compile.js';
import { readEquations, readFormula } from './read.js';

export type { TextEquations, TextFormula };

const ONE_TEXT = 'Give one text, and declare its constants as coefficients.';

/**
 * Equations as text, one to a line. In a flow, `x' = …` or `dx/dt = …` gives a rate, and `a = …`
 * names a part for the other lines. In a reset, `x = …` gives a new value. The syntax is checked
 * here, and the names by `dynamics`.
 *
 * @example equations("iRun' = -e1 * bAmIt - e2 * dTag + e3 * iRun")
 */
export function equations(text: string): TextEquations {
  checkArity(arguments, 1, 'equations()', ONE_TEXT);
  const statements = readEquations(text);
  return new TextEquations(text, (...where) => compileEquations(statements, ...where));
}

/**
 * One expression as text: a guard, a multiplier or a measure.
 *
 * @example formula('height < 0 and speed < 0')
 */
export function formula(text: string): TextFormula {
  checkArity(arguments, 1, 'formula()', ONE_TEXT);
  const expression = readFormula(text);
  return new TextFormula(text, (...where) => compileFormula(expression, ...where));
}
