import type { Command } from 'commander';
import { needsOf, type Assignation } from '../../agents/interactions/assignation.js';
import { checkFiles, type CheckedFiles, type Families } from '../../agents/interactions/index.js';
import { MAX_CHARACTERS } from '../../agents/interactions/netlogo/source.js';
import { printMatrix } from '../../agents/interactions/print.js';
import { fail } from '../../base/errors.js';
import { formatProblem } from '../../base/files/file-error.js';
import { groups } from '../../base/groups.js';
import { importFile, locateScript } from '../../node/load-model.js';
import { readText } from '../../node/read-text.js';
import { jsonOption } from '../options.js';

interface IodaFlags {
  json?: boolean;
  separators?: string;
  families?: string;
}

export function define(command: Command): void {
  command
    .helpCommand(false)
    .command('check')
    .description('check both files, and print the matrix')
    .argument('<matrix>', 'the matrix file')
    .argument('<interactions>', 'the interactions file')
    .option('--families <file>', 'a .ts or .js file that exports "families", to check primitives')
    .option(
      '--separators <characters>',
      'the characters between fields, besides white space (default: ,())',
    )
    .addOption(jsonOption())
    .action(async (matrixFile: string, interactionsFile: string, options: IodaFlags) => {
      const matrix = { ...load(matrixFile), separators: options.separators };
      const interactions = load(interactionsFile);
      if (BLOCK.test(matrix.text) && !BLOCK.test(interactions.text))
        fail(`${matrixFile} holds interactions. Name the matrix file first.`);
      const families =
        options.families === undefined ? undefined : await familiesIn(options.families);
      const checked = checkFiles({ matrix, interactions }, families);
      for (const warning of checked.warnings) console.error(`warning: ${formatProblem(warning)}`);
      console.log(options.json ? JSON.stringify(jsonOf(checked)) : summary(checked));
    });
}

const BLOCK = /^[ \t]*((exclusive|parallel)[ \t]+)?interaction[ \t]/im;

const load = (file: string): { file: string; text: string } => ({
  file,
  text: readText(file, { maxBytes: 2 * MAX_CHARACTERS }),
});

async function familiesIn(file: string): Promise<Families> {
  const { families } = await importFile(locateScript(file));
  return (
    (families as Families | undefined) ?? fail(`${file} must have: export const families = { … }`)
  );
}

function jsonOf({ assignations, interactions }: CheckedFiles): object {
  return {
    assignations: assignations.map((assignation) => ({
      ...assignation,
      interaction: assignation.interaction.name,
      distance: assignation.distance === Infinity ? 'Infinity' : assignation.distance,
    })),
    interactions,
  };
}

function summary({ assignations, interactions }: CheckedFiles): string {
  const used = new Set(assignations.map(({ interaction }) => interaction));
  const unused = interactions.filter((one) => !used.has(one)).map(({ name }) => name);
  const counts = `Assignations: ${assignations.length}. Interactions: ${interactions.length}`;
  return [
    printMatrix(assignations),
    ...primitivesOf(assignations),
    `\n${counts}${unused.length > 0 ? ` (unused: ${unused.join(', ')})` : ''}.`,
  ].join('\n');
}

function primitivesOf(assignations: readonly Assignation[]): string[] {
  const lines = groups(assignations.flatMap(needsOf), ({ family }) => family).map((needs) => {
    const names = groups(needs, ({ primitive }) => primitive.toLowerCase());
    return `  ${needs[0].family}: ${names.map(([{ primitive }]) => primitive).join(' ')}`;
  });
  return lines.length > 0 ? ['\nPrimitives that each family must supply:', ...lines] : [];
}
