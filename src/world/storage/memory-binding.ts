/** Giving a declared memory its column. A program that declares none leaves this out. */
import { fail } from '../../base/errors.js';
import type { FieldSpec } from '../fields.js';
import { createColumn, type Column } from './column.js';
import type { Memories, MemoryDeclaration } from './memories.js';
import { cellsFor, refitted, storesAlike, valuesIn } from './recast.js';

const MAX_MEMORIES = 1000;

/** The place of a memory's column among those of a table. The column is made on first use. */
export const columnIndexOf = (memories: Memories, memory: MemoryDeclaration): number =>
  memories.owners.get(memory) ?? bind(memories, memory);

function bind(memories: Memories, memory: MemoryDeclaration): number {
  const { owners, columns, kind } = memories;
  if (owners.size === MAX_MEMORIES)
    fail(
      `Kind "${kind}" uses over ${MAX_MEMORIES} memories, the last named ` +
        `"${memory.name}". Make it, or the operator that holds it, once, outside the callback.`,
    );
  const taken = new Set([...owners.values()].map((index) => columns[index].name));
  let { name } = memory;
  for (let n = 2; taken.has(name); n++) name = `${memory.name}#${n}`;
  memories.namesakes ||= name !== memory.name;
  const column = memories.named(name, memory.spec) as Column;
  const index = columns.indexOf(column);
  if (!storesAlike(column.spec, memory.spec))
    columns[index] = recastColumn(memories, column, memory.spec);
  owners.set(memory, index);
  return index;
}

/** A column from a snapshot, as today's declaration would have stored it. */
function recastColumn(
  { rows, kind }: Memories,
  { name, spec: stored, data, logs }: Column,
  spec: FieldSpec,
): Column {
  const column = createColumn(name, spec);
  // An agent that was added before this declaration was first used may have nothing here.
  const values = valuesIn(stored, data, rows.count).map((value) => value ?? spec.default);
  column.reserve(rows.capacity);
  const what = `Memory "${name}" of kind "${kind}"`;
  column.load(cellsFor(spec, refitted(values, stored, spec, what), what) as never);
  column.logs = logs;
  return column;
}
