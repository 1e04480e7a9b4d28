import { brief, isVector } from '../../live/brief.js';
import { h } from '../dom.js';

/** The paths of the branches that are open. They stay open as their values change. */
const opened = new Set<string>();

/** The entries of a record or a list as rows, of which the nested ones open. */
export function tree(value: unknown, path: string): HTMLElement {
  if (typeof value !== 'object' || value === null || isVector(value))
    return h('div.entry', {}, h('span.value', {}, brief(value)));
  const rows = Object.entries(value).map(([name, part]: [string, unknown]) => {
    const cells = [h('span.name', {}, name), h('span.value', {}, brief(part))];
    const nested = typeof part === 'object' && part && !isVector(part) && Object.keys(part).length;
    if (!nested) return h('div.entry', {}, cells);
    const id = `${path}/${name}`;
    const branch = h('details', { open: opened.has(id) }, h('summary.entry', { id }, cells));
    const grow = (): void => {
      if (branch.open && branch.children.length === 1) branch.append(tree(part, id));
    };
    branch.ontoggle = () => {
      if (branch.open) opened.add(id);
      else opened.delete(id);
      grow();
    };
    grow();
    return branch;
  });
  return h('div.tree', {}, rows);
}
