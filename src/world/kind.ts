import { RESERVED, viewClass, type View } from './view.js';
import { NumberColumn, type Column } from './column.js';
import { fail, show } from './errors.js';
import type { FieldSpec } from './fields.js';
import type { Table } from './table.js';

/** Where one field's accessors find its column in the world now stepping. */
export class Port {
  column: Column = UNBOUND;
}

const UNBOUND = new NumberColumn('', { type: 'number', default: 0 });

/** A sort of agent, with the fields `F`. Make one with `kind()`. */
export class Kind<F = object> {
  /** Carries `F` for the type checker. It has no value. */
  declare readonly values: F;
  /** @internal This kind's population in the world now stepping. */
  table: Table | undefined = undefined;
  readonly #ports: Port[];
  readonly #views: View[] = [];
  readonly #View: new (slot: number) => View;

  constructor(
    readonly name: string,
    readonly fields: Readonly<Record<string, FieldSpec>>,
  ) {
    checkName(name, 'A kind');
    for (const field of Object.keys(fields))
      if (RESERVED.has(field) || field.startsWith('$'))
        fail(`Kind "${name}" cannot have a field "${field}": agents use that name. Rename it.`);
    this.#ports = Object.keys(fields).map(() => new Port());
    this.#View = viewClass(this as Kind, this.#ports);
  }

  /** @internal Points this kind's views at `table`. */
  bind(table: Table | undefined): void {
    this.table = table;
    const ports = this.#ports;
    for (let i = 0; i < ports.length; i++) ports[i].column = table ? table.columns[i] : UNBOUND;
  }

  /** @internal The views of the slots below `end`. */
  views(end: number): View[] {
    const views = this.#views;
    while (views.length < end) views.push(new this.#View(views.length));
    return views;
  }
}

/** Throws unless `name` can be a key in a snapshot. */
export function checkName(name: string, what: string): void {
  if (typeof name !== 'string' || name === '' || name in Object.prototype)
    fail(`${what} needs a name as its first argument, and cannot be named ${show(name)}.`);
}
