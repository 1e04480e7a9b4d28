import { filter } from 'rxjs';
import type { Live } from '../../client.js';
import type { LiveFrame } from '../../protocol/frames.js';
import type { Inspection } from '../../protocol/protocol.js';
import { fill, h, iconButton, panel, type Child } from '../dom.js';
import type { Shortcuts } from '../keyboard.js';
import { inspectionLegend } from '../canvas/inspection-marks.js';
import { legendItem } from '../canvas/legend.js';
import { marbles } from './marbles.js';
import { throttleForReading } from './plot.js';
import { tree } from './tree.js';
import { why } from './why.js';

const MAX_STACKED = 8;

/** Chooses an agent, and shows why it acted, its pipeline, what it sensed, and its state. */
export function inspector(live: Live, shortcuts: Shortcuts): HTMLElement {
  let [frame, chosen] = [undefined as LiveFrame | undefined, undefined as number | undefined];
  let drawn: string[] = [];
  const choose = (id: number | null): void => live.request({ type: 'inspect', id });
  const turnBy = (way: 1 | -1) => (): void => {
    const ids = drawn.flatMap((kind) => [...(frame?.kinds[kind].ids ?? [])]);
    ids.sort((a, b) => way * (a - b));
    chosen = ids.find((id) => chosen !== undefined && way * (id - chosen) > 0) ?? ids.at(0);
    choose(chosen ?? null);
  };
  Object.assign(shortcuts, { ']': turnBy(1), '[': turnBy(-1), Escape: () => choose(null) });
  live.update$.subscribe((update) => {
    if (update.dress) [frame, drawn] = [update.frame, Object.keys(update.dress.kinds)];
  });

  const number = h('input', {
    type: 'number',
    min: '0',
    placeholder: 'id',
    ariaLabel: 'Id of the agent',
    onchange: () => number.reportValidity() && choose(number.value ? number.valueAsNumber : null),
  });
  const close = iconButton('close', 'Stop inspecting', () => choose(null));
  const chooser = h(
    'div.chooser',
    {},
    iconButton('left', 'Previous agent', turnBy(-1)),
    number,
    iconButton('right', 'Next agent', turnBy(1)),
  );
  let shown: number | undefined;
  const invitation = h('p.faint', {}, 'Choose one, here or in the world, to ask it why.');
  const body = h('div', {}, invitation);
  close.hidden = true;
  live.update$
    .pipe(
      filter((update) => update.frame !== undefined),
      throttleForReading(),
    )
    .subscribe(({ inspection, frame: itsFrame }) => {
      // An update from before the latest key press must not undo it.
      if (shown !== inspection?.id) {
        chosen = shown = inspection?.id;
        number.value = String(shown ?? '');
        if (inspection) element.parentElement?.scrollTo({ top: 0 });
      }
      close.hidden = !inspection;
      if (!inspection || !itsFrame) return void fill(body, invitation);
      // Replacing a row between the press and the release of a button would lose the click.
      if (body.matches(':active')) return;
      const focused = body.contains(document.activeElement) && document.activeElement?.id;
      const others = stackedWith(inspection, itsFrame, drawn).map(([kind, id], nth) =>
        h('button.link', { id: `stacked-${nth}`, onclick: () => choose(id) }, `${kind} ${id}`),
      );
      fill(body, describe(inspection, itsFrame.tick, others));
      if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    });
  const element = Object.assign(panel('Agent', close, chooser, body), { id: 'agent' });
  return element;
}

/** The other agents at the very same place, the topmost first. */
function stackedWith(
  { id, kind }: Inspection,
  frame: LiveFrame,
  drawn: string[],
): [string, number][] {
  const own = kind === undefined ? undefined : frame.kinds[kind];
  if (!(own?.columns.position instanceof Float64Array)) return [];
  const width = own.columns.position.length / own.ids.length;
  const place = own.columns.position.subarray(width * own.ids.indexOf(id)).subarray(0, width);
  const found: [string, number][] = [];
  for (const name of drawn.toReversed()) {
    const {
      ids,
      columns: { position },
    } = frame.kinds[name];
    if (position?.length !== width * ids.length) continue;
    for (let row = ids.length - 1; row >= 0 && found.length < MAX_STACKED; row--)
      if (ids[row] !== id && place.every((cell, axis) => position[width * row + axis] === cell))
        found.push([name, ids[row]]);
  }
  return found;
}

function describe(inspection: Inspection, tick: number, others: HTMLElement[]): Child {
  const { id, kind, fields, memories, trace, decision, marbles: turns } = inspection;
  const part = (title: string, value: unknown): Child =>
    value !== undefined &&
    Object.keys(value ?? {}).length + +(typeof value !== 'object') > 0 && [
      h('h4', {}, title),
      tree(value, title),
    ];
  const last = (operator: string): unknown =>
    (decision ?? trace)?.steps.findLast((step) => step.operator === operator)?.value;
  // An operator's own state is kept among the memories, under a prefix.
  const kept = Object.entries(memories ?? {}).map(([name, value]) => [
    name.replace(/^operator:/, ''),
    value,
  ]);
  const choice = last('decide');
  const legend = inspectionLegend(inspection).map(legendItem);
  return [
    h(
      'h3',
      {},
      `${kind ?? 'agent'} ${id}`,
      !kind && h('span.faint', {}, ' is not alive at this tick'),
    ),
    others.length > 0 && h('p.stacked', {}, 'Also here: ', others),
    legend.length > 0 && h('ul.legend', {}, legend),
    (kind ?? trace) && [h('h4', {}, 'Why'), h('div.why', {}, why(inspection, tick))],
    turns.length > 0 && [h('h4', {}, 'Pipeline'), marbles(inspection, tick)],
    part('Sensed', last('sense')),
    typeof choice === 'object' && part('Decided', choice),
    part('State', fields),
    part('Memory', Object.fromEntries(kept)),
  ];
}
