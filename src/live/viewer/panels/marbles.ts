import type { Inspection } from '../../protocol/protocol.js';
import { PALETTE } from '../../view/colours.js';
import { h, svg, tinted } from '../dom.js';

const TICKS = 16;
const MAX_LANES = 24;
const PITCH = 15;
const WIDTH = (TICKS + 1) * PITCH;

interface Lane {
  operator: string;
  place: number;
  values: [tick: number, value: string | null][];
}

/**
 * A line for each operator of the agent's chains, with a marble for each value that left it. A
 * hollow marble repeats the one before, and a cross is a turn that ended there.
 */
export function marbles({ marbles: turns, searched }: Inspection, now: number): HTMLElement {
  const rows = lanesOf(turns)
    .slice(0, MAX_LANES)
    .map(({ operator, values }, lane) => {
      const dots = values.map(([tick, value], i) => {
        const x = WIDTH - (now - tick + 1.5) * PITCH;
        const same = i > 0 && value === values[i - 1][1];
        const title = svg('title', {}, `tick ${tick}: ${value ?? 'nothing'}`);
        if (value === null)
          return svg('path', { class: 'wire', d: `M${x - 3} 6l6 6m0-6l-6 6` }, title);
        return svg('circle', { class: same ? 'bead same' : 'bead', cx: x, cy: 9, r: 5 }, title);
      });
      const wire = svg('path', { class: 'wire', d: `M0 9H${WIDTH - 1}m-5-4l5 4-5 4` });
      const label = `${operator}: ${values.filter(([, value]) => value !== null).length} values in ${TICKS} ticks`;
      const line = svg(
        'svg',
        { viewBox: `0 0 ${WIDTH} 18`, role: 'img', 'aria-label': label },
        wire,
        dots,
      );
      const name = operator.split(/(?=[A-Z])/).map((word) => [word, h('wbr')]);
      return h('div.lane', {}, h('code', {}, name), tinted(line, PALETTE[lane % 6]));
    });
  const span = Math.min(TICKS, searched);
  const key = `The last ${span === 1 ? 'tick' : `${span} ticks`}: ● a value, ○ the same again, × nothing.`;
  return h('div.marbles', {}, rows, h('small.faint', {}, key));
}

/** In the order of declaration. An operator inside another's callback follows the one that fed it. */
function lanesOf(turns: Inspection['marbles']): Lane[] {
  const lanes = new Map<number, Lane>();
  for (const { tick, steps } of turns) {
    let place = Infinity;
    for (const { id, operator, value } of steps) {
      if (id >= 0) place = id;
      if (!lanes.has(id)) lanes.set(id, { operator, place, values: [] });
      lanes.get(id)?.values.push([tick, value]);
    }
  }
  return [...lanes.values()].sort((a, b) => a.place - b.place || 0);
}
