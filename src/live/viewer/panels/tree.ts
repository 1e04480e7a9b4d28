import { formatValue, isVector } from '../../protocol/format.js';
import { h, type Child } from '../dom.js';

/** The paths of the branches that are open. They stay open as their values change. */
const opened = new Set<string>();

const isNested = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !isVector(value) && Object.keys(value).length > 0;

/** The entries of a record or a list as rows, of which the nested ones open. */
export function tree(value: unknown, path: string): HTMLElement {
  if (!isNested(value)) return h('div.entry', {}, formatValue(value));
  const rows = Object.entries(value).map(([name, part]: [string, unknown]) => {
    const row = h(
      'div.entry',
      {},
      h('span.name', {}, name),
      h('span.value', {}, formatValue(part)),
    );
    return isNested(part) ? branch(row, part, `${path}/${name}`) : row;
  });
  return h('div.tree', {}, rows);
}

/** `head`, which opens on the tree of `value`. */
export const branch = (head: Child, value: unknown, path: string): HTMLElement =>
  opening(head, () => tree(value, path), path);

/** A title, which opens on `rows`. */
export const folded = (title: string, rows: Child, path: string): HTMLElement =>
  opening(h('span.name', {}, title), () => h('div.tree', {}, rows), path);

function opening(head: Child, body: () => HTMLElement, path: string): HTMLElement {
  const details = h('details', { open: opened.has(path) }, h('summary', { id: path }, head));
  const grow = (): void => {
    if (details.open && details.children.length === 1) details.append(body());
  };
  details.ontoggle = () => {
    if (details.open) opened.add(path);
    else opened.delete(path);
    grow();
  };
  grow();
  return details;
}
