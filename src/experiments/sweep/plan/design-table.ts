import { checkKeys, fail } from '../../../base/errors.js';
import { inFile, onLine } from '../../../base/files/file-error.js';
import { spelling, type DataTable } from '../../../base/table/table.js';
import { readTable } from '../../../node/read-table.js';
import type { Model } from '../../../streams/run/model.js';
import type { Params } from '../job/job.js';

/** The rows of a table whose columns are parameters of `model`. */
export function readDesign(model: Model, file: string): Params[] {
  const names = Object.keys(model.params);
  const table = readTable(file, names);
  const header = Object.fromEntries(
    table.columns.flatMap((name) => (model.assigns(name) ? [] : [[name, true]])),
  );
  inFile(file, () => checkKeys(header, names, `Model "${model.name}"`));
  const columns = table.columns.map((name) => [name, valuesIn(table, model, name)] as const);
  return inFile(file, () =>
    table.lines.map((line, row) =>
      onLine(line, () => {
        const params: Params = {};
        for (const [name, values] of columns) {
          const value =
            values[row] ?? fail(`"${name}" has no value. Fill it in, or remove the row.`);
          params[name] = typeof value === 'string' ? model.parse(name, value) : value;
        }
        model.resolve(params);
        return params;
      }),
    ),
  );
}

function valuesIn(table: DataTable, model: Model, name: string): unknown[] {
  const { default: initial, choices = [initial] } = model.specOf(name);
  if (choices.every((one) => typeof one === 'number')) return table.numbers(name);
  if (choices.every((one) => typeof one === 'boolean')) return table.booleans(name);
  const known = model.specOf(name).choices?.map(String) ?? [];
  return table.texts(name).map((text) => text && (spelling(text, known) ?? text));
}
