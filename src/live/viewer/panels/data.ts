import { filter, first, identity } from 'rxjs';
import type { Live } from '../../client.js';
import { isVector } from '../../protocol/format.js';
import { agentsOf, type LiveFrame } from '../../protocol/frames.js';
import type { Sample, Scene, Status, Update } from '../../protocol/protocol.js';
import { button, h, panel, say } from '../dom.js';
import { saveCsv } from '../saving.js';

type Row = Map<string, unknown>;

/** Saves the metrics of every tick, and the agents of the tick on show, as CSV. */
export function data(live: Live): HTMLElement {
  let [scene, frame, status] = [] as unknown as [Scene, LiveFrame?, Status?];
  /** The samples so far, while the table of metrics is on its way. */
  let samples: Sample[] | undefined;
  const said = h('p', { role: 'status' });
  const finish = (message: string): void => {
    samples = undefined;
    say(said, message);
  };
  const collect = ({ from, more, total, error }: NonNullable<Update['table']>): void => {
    if (!samples || from !== samples.length) return;
    if (error) return finish(error);
    samples.push(...more);
    if (samples.length < total) return say(said, `${samples.length} of ${total} ticks…`);
    saveCsv(`${scene.model}-metrics`, table(samples, sampleRow));
    finish('');
  };
  live.update$.subscribe((update) => {
    [scene, frame, status] = [update.scene ?? scene, update.frame ?? frame, update.status];
    if (samples && (update.scene ?? status.stopped))
      finish('The run was stopped or replaced before its metrics were saved.');
    if (update.table) collect(update.table);
  });

  const saveMetrics = (): void => {
    if (samples) return;
    samples = [];
    live.request({ type: 'table' });
  };
  const writeAgents = (): void =>
    frame && saveCsv(`${scene.model}-agents-tick-${frame.tick}`, table(agentRows(frame), identity));
  // The frames of a large run are rounded while it plays.
  const saveAgents = (): void => {
    if (!status?.playing || !scene.can.control) return writeAgents();
    const stopped = live.update$.pipe(filter((update) => !update.status.playing));
    stopped.pipe(first()).subscribe(writeAgents);
    live.request({ type: 'pause' });
  };
  const buttons = [button('Metrics as CSV', saveMetrics), button('Agents as CSV', saveAgents)];
  return Object.assign(panel('Data', h('div.row', {}, buttons), said), { id: 'data' });
}

/** A header of every name in the rows, and then the rows. Each is made twice, since all at once can be large. */
function table<T>(items: readonly T[], rowOf: (item: T) => Row): unknown[][] {
  const names = new Set<string>();
  for (const item of items) for (const name of rowOf(item).keys()) names.add(name);
  const header = [...names];
  const cellsOf = (row: Row): unknown[] => header.map((name) => row.get(name));
  return [header, ...items.map((item) => cellsOf(rowOf(item)))];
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

const agentRows = (frame: LiveFrame): Row[] =>
  Object.keys(frame.kinds).flatMap((kind) =>
    agentsOf(frame, kind).map(({ id, ...fields }) => {
      const row: Row = new Map(Object.entries({ tick: frame.tick, kind, id }));
      addTo(row, 'field', fields);
      return row;
    }),
  );
