import { current, isDraft, type Objectish } from 'immer';
import { fail } from '../../base/errors.js';
import { heightOf, mark, sizeOf, WORKING } from '../../base/marks.js';
import { COPY, immer, isObject } from '../../base/plain.js';
import type { DataColumn } from '../storage/column.js';
import type { Store } from '../storage/store.js';
import { refuseEditedCopy } from './stored-copies.js';

/** A flat list up to this long is copied, which is far quicker than reading it through immer's proxy. */
const COPIED_UP_TO = 4096;

/** One agent's array or object field, while a callback may change it. */
class OpenField {
  /** What the callback reads and writes: an immer draft, or a copy of a flat list. */
  draft: Objectish | undefined = undefined;
  /** Whether anything has been written through `draft`. */
  edited = false;
  /** A container of the user's that was assigned and may yet be filled, and its stored copy. */
  given: object | undefined = undefined;
  givenAs: unknown = undefined;
  private flushing = false;

  constructor(
    readonly column: DataColumn,
    readonly row: number,
    private readonly store: Store,
  ) {}

  read(): unknown {
    if (this.given && (!this.draft || mayHaveChanged(this.given, this.givenAs as object)))
      this.adoptGiven(this.given);
    return (this.draft ??= draftOf(this.column.data[this.row] as Objectish));
  }

  /** Writes the changes so far to the column. */
  flush(): void {
    // The draft may hold its own agent, whose copy would flush it again.
    if (this.flushing) return;
    this.flushing = true;
    this.putDraft();
    if (this.given) this.adoptGiven(this.given);
    this.flushing = false;
  }

  /** Makes any later write to the draft an error. */
  close(): void {
    if (isDraft(this.draft)) immer().finishDraft(this.draft as Objectish, undefined);
    else Object.freeze(this.draft);
    this.draft = undefined;
  }

  private putDraft(): void {
    const { column, row, draft } = this;
    if (!draft) return;
    const before = column.data[row];
    if (isDraft(draft)) {
      const value = current(draft);
      refuseEditedCopy(draft, value, this.store, `Field "${column.name}"`);
      column.put(row, value);
    } else if (!sameItems(draft as unknown[], [...(before as unknown[])])) column.put(row, draft);
    this.edited ||= column.data[row] !== before;
  }

  private adoptGiven(given: object): void {
    const { column, row } = this;
    if (isUnchanged(given, this.givenAs)) return;
    this.putDraft();
    if (this.edited)
      fail(
        `Field "${column.name}" was changed both through the agent and through the object that ` +
          'was assigned to it. Change it through the agent alone.',
      );
    this.close();
    this.givenAs = undefined;
    this.given = undefined;
    column.put(row, given);
    this.given = given;
    this.givenAs = column.data[row];
  }
}

/** The array and object fields that the present callback has read or assigned. */
export class Drafts {
  readonly fields: OpenField[] = [];
  /** Each column's open fields, by row. */
  private readonly byColumn = new Map<DataColumn, (OpenField | undefined)[]>();
  private readonly assignedTo = new Map<object, OpenField>();

  constructor(private readonly store: Store) {}

  read(column: DataColumn, row: number): unknown {
    return this.open(column, row).read();
  }

  write(column: DataColumn, row: number, value: unknown): void {
    const field = this.fields.length > 0 ? this.byColumn.get(column)?.[row] : undefined;
    if (field?.draft !== undefined && field.draft === value) return;
    const before = column.data[row];
    if (field) field.draft = field.given = undefined;
    column.put(row, value);
    // `(self.seen ??= []).push(x)` goes on to fill the very array that was assigned.
    if (isUsersContainer(value) && (!before || isEmpty(value)))
      this.follow(this.open(column, row), value);
  }

  /** Writes one agent's changes to its columns, and leaves its drafts open. */
  flush(columns: readonly object[], row: number): void {
    for (const column of columns) this.byColumn.get(column as DataColumn)?.[row]?.flush();
  }

  /** Writes all changes to their columns, and closes the drafts. */
  finish(): void {
    const { fields } = this;
    for (let i = 0; i < fields.length; i++) fields[i].flush();
    for (let i = 0; i < fields.length; i++) if (fields[i].draft) fields[i].close();
    this.discard();
  }

  discard(): void {
    const { fields } = this;
    for (let field = fields.pop(); field; field = fields.pop())
      (this.byColumn.get(field.column) as unknown[])[field.row] = undefined;
    if (this.assignedTo.size > 0) this.assignedTo.clear();
  }

  private open(column: DataColumn, row: number): OpenField {
    let rows = this.byColumn.get(column);
    if (!rows) this.byColumn.set(column, (rows = []));
    while (rows.length <= row) rows.push(undefined);
    let field = rows[row];
    if (!field) this.fields.push((field = rows[row] = new OpenField(column, row, this.store)));
    return field;
  }

  /** A container that is assigned twice is a buffer or a template, and belongs to neither field. */
  private follow(field: OpenField, given: object): void {
    const earlier = this.assignedTo.get(given);
    if (earlier?.given === given) earlier.given = undefined;
    if (earlier) return;
    this.assignedTo.set(given, field);
    field.given = given;
    field.givenAs = field.column.data[field.row];
    field.edited = false;
  }
}

function draftOf(value: Objectish): Objectish {
  const flat = Array.isArray(value) && value.length <= COPIED_UP_TO && heightOf(value) === 1;
  return flat ? mark([...(value as unknown[])], WORKING) : immer().createDraft(value);
}

function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

/** Whether `value` is a container that the user made, and can still change. */
const isUsersContainer = (value: unknown): value is object =>
  isObject(value) &&
  !(COPY in value) &&
  !isDraft(value) &&
  heightOf(value) === 0 &&
  !Object.isFrozen(value);

const partsOf = (container: object): unknown[] =>
  Symbol.iterator in container ? [...(container as Iterable<unknown>)] : Object.entries(container);

const isEmpty = (container: object): boolean => partsOf(container).length === 0;

const lengthOf = (container: object): unknown =>
  (container as Set<0>).size ?? (container as []).length;

/** A large container is compared whole only when the callback ends, so that reading it in a loop stays cheap. */
const mayHaveChanged = (given: object, stored: object): boolean =>
  sizeOf(stored) <= 256 || lengthOf(given) !== lengthOf(stored);

/** Whether `given` is still as it was when `stored` was copied from it. A live agent in it may have changed. */
function isUnchanged(given: unknown, stored: unknown, seen = new Map<object, object>()): boolean {
  if (!isObject(given) || !isObject(stored)) return Object.is(given, stored);
  if (given === stored || isDraft(given) || seen.get(given) === stored) return true;
  if (COPY in given) return (given as { id?: number }).id === (stored as { id?: number }).id;
  seen.set(given, stored);
  const [now, then] = [partsOf(given), partsOf(stored)];
  return now.length === then.length && now.every((part, i) => isUnchanged(part, then[i], seen));
}
