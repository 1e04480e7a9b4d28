/** Wide tables, with a row for each tick and a pair of columns for each agent. */
import { folded } from '../../../base/table/cells.js';

/** One agent's part of a wide table, as the columns of a long one. */
export interface AgentColumns {
  readonly agent: string;
  readonly names: readonly string[];
  readonly columns: readonly number[];
}

const JOINT = /^[._ -]+|[._ -]+$/g;
const PAIRED = [/^(.+[._ -]|.*\d)(?<axis>[xy])$/i, /^(?<axis>[xy])([._ -].+|\d.*)$/i];

/** The agents of a header such as `ann_x, ann_y, ann_speed`, or `x1, y1`. Other columns are shared. */
export function agentColumns(header: readonly string[]): AgentColumns[] {
  const names = withPairsNamed(header);
  const owners = (axis: string): string[] =>
    names.flatMap((name) => {
      const side = PAIRED.findIndex((form) => form.exec(name)?.groups?.axis.toLowerCase() === axis);
      return side < 0 ? [] : [(side === 0 ? name.slice(0, -1) : name.slice(1)).replace(JOINT, '')];
    });
  const withY = owners('y').map(folded);
  const paired = owners('x').filter((name) => withY.includes(folded(name)));
  // ann_velocity_x belongs to ann.
  const agents = paired.filter((name) => !paired.some((other) => fieldOf(name, other)));
  const shared = [...names.keys()].filter((i) => !agents.some((agent) => fieldOf(names[i], agent)));
  return agents.map((agent) => {
    const own = [...names.keys()].filter((i) => fieldOf(names[i], agent));
    return {
      agent,
      names: [
        ...shared.map((i) => names[i]),
        ...own.map((i) => fieldOf(names[i], agent) as string),
      ],
      columns: [...shared, ...own],
    };
  });
}

/** What is left of a column's name without the agent's, which stands at one end of it. */
function fieldOf(column: string, agent: string): string | undefined {
  const [name, own] = [column.toLowerCase(), agent.toLowerCase()];
  const [after, before] = [name.slice(own.length), name.slice(0, -own.length)];
  if (
    name.startsWith(own) &&
    (/^[._ -]./.test(after) || (/\d$/.test(own) && /^[xyz]$/.test(after)))
  )
    return after.replace(JOINT, '');
  if (
    name.endsWith(own) &&
    /^[a-z]+[._ -]$|^[xyz]$/.test(before) &&
    (before.length > 1 || /^\d/.test(own))
  )
    return before.replace(JOINT, '');
  return undefined;
}

/** A spreadsheet may name a pair of columns once, above the first. */
function withPairsNamed(names: readonly string[]): readonly string[] {
  const opens = (i: number): boolean => Boolean(names[i]) && names[i + 1] === '';
  if (names.filter((_, i) => opens(i)).length < 2) return names;
  return names.map((name, i) =>
    opens(i) ? `${name}_x` : opens(i - 1) ? `${names[i - 1]}_y` : name,
  );
}
