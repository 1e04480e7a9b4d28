import { filter, first } from 'rxjs';
import type { Live } from '../../client.js';
import { isVector } from '../../protocol/brief.js';
import { agentsOf, type Frame } from '../../protocol/frames.js';
import type { Sample, Status } from '../../protocol/protocol.js';
import { button, h, panel } from '../dom.js';
import { saveCsv } from '../saving.js';
import { timelineOf, type Timeline } from './plot.js';

type Row = Map<string, unknown>;

/** Saves what the charts show, and the agents of the tick on show, as CSV. */
export function data(live: Live): HTMLElement {
  let [timeline, frame, status] = [] as unknown as [Timeline?, Frame?, Status?];
  timelineOf(live).subscribe((latest) => (timeline = latest));
  live.update$.subscribe((update) => ([frame, status] = [update.frame ?? frame, update.status]));

  const saveCharts = (): void => {
    if (!timeline) return;
    const { samples, reading, scene } = timeline;
    const latest = reading.tick > (samples.at(-1)?.tick ?? -1) ? [reading] : [];
    saveCsv(`${scene.model}-metrics`, table([...samples, ...latest].map(sampleRow)));
  };
  const writeAgents = (): void =>
    frame && saveCsv(`${timeline?.scene.model}-agents-tick-${frame.tick}`, table(agentRows(frame)));
  // The frames of a large run are rounded while it plays.
  const saveAgents = (): void => {
    if (!status?.playing || !timeline?.scene.can.control) return writeAgents();
    const stopped = live.update$.pipe(filter((update) => !update.status.playing));
    stopped.pipe(first()).subscribe(writeAgents);
    live.request({ type: 'pause' });
  };
  const buttons = [button('Metrics as CSV', saveCharts), button('Agents as CSV', saveAgents)];
  return Object.assign(panel('Data', h('div.row', {}, buttons)), { id: 'data' });
}

/** A header of every name in the rows, and then the rows. */
function table(rows: readonly Row[]): unknown[][] {
  const names = new Set<string>();
  for (const row of rows) for (const name of row.keys()) names.add(name);
  return [[...names], ...rows.map((row) => [...names].map((name) => row.get(name)))];
}

/** A user's name that one of the table's own columns has taken gets `prefix`. */
function addTo(row: Row, prefix: string, values: object): void {
  for (const [key, value] of Object.entries(values)) {
    const name = row.has(key) ? `${prefix}.${key}` : key;
    if (!isVector(value)) row.set(name, value);
    else for (const [axis, part] of Object.entries(value)) row.set(`${name}.${axis}`, part);
  }
}

function sampleRow({ tick, time, metrics, teams }: Sample): Row {
  const row: Row = new Map(Object.entries({ tick, time }));
  addTo(row, 'metric', metrics);
  for (const [team, { strategy, beliefs }] of Object.entries(teams)) {
    row.set(`${team}.strategy`, strategy);
    for (const [rival, belief] of Object.entries(beliefs))
      for (const [name, chance] of Object.entries(belief))
        row.set(`${team}.belief.${rival}.${name}`, chance);
  }
  return row;
}

const agentRows = (frame: Frame): Row[] =>
  Object.keys(frame.kinds).flatMap((kind) =>
    agentsOf(frame, kind).map(({ id, ...fields }) => {
      const row: Row = new Map(Object.entries({ tick: frame.tick, kind, id }));
      addTo(row, 'field', fields);
      return row;
    }),
  );
