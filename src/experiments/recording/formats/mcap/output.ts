import type * as Mcap from '@mcap/core';
import { fail } from '../../../../base/errors.js';
import { asText, toJson } from '../../../../base/files/to-json.js';
import { optional } from '../../../../node/packages.js';
import type { Run } from '../../../../streams/run/run.js';
import type { Snapshot } from '../../../../world/snapshot/snapshot.js';
import { agentsTable } from '../../tables/agents-table.js';
import { linksTable } from '../../tables/links-table.js';
import { networksOf, populationsOf, type TableLayout } from '../../tables/selection.js';
import { emptyBlock, metricsTable, type RecordedTable } from '../../tables/table.js';
import type { Output, OutputSetting } from '../output.js';
import { McapLog, type LogState } from './log.js';
import { sceneOf, type Stamp } from './scene.js';

type Schemas = Record<'SceneUpdate' | 'Log', object>;
type Publisher = (snapshot: Snapshot, running: Run) => void;

const CHUNK_BYTES = 4 << 20;
const INFO = 2;
const JSON_TYPES = { whole: 'integer', number: 'number', boolean: 'boolean', text: 'string' };

/** One MCAP file, with the topics /scene, /metrics, /events, /agents/KIND and /links/NAME, on simulated time. */
export function mcapOutput({
  file,
  selection,
  about,
  several,
  earlier,
  create,
}: OutputSetting): Output {
  if (several) fail('An MCAP file holds one run. Record each seed to a file of its own.');
  const [mcap, schemas] = optional<[typeof Mcap, Schemas]>(
    'MCAP',
    '@mcap/core',
    '@foxglove/schemas/jsonschema',
  );
  const metadata = Object.entries(about).map(([key, value]) => [key, asText(value)] as const);
  const log = new McapLog(mcap, `pincer ${about.pincer}`, new Map(metadata));
  const [target] = create([file]);
  const flush = (): void => target.append(log.take());
  const standard = (topic: string, name: keyof Schemas): ReturnType<McapLog['open']> =>
    log.open({ topic, type: `foxglove.${name}`, schema: schemas[name] });

  const { metrics, agents, links, events } = selection;
  const publishers: Publisher[] = metrics ? [metricsPublisher(log, metricsTable(metrics))] : [];
  const admit = (layout: TableLayout): void => {
    if (layout.links)
      publishers.push(rowsPublisher(log, 'Links', linksTable(layout.kind, [layout])));
    else if (agents && (agents.fields || Object.keys(agents.labels).length > 0))
      publishers.push(rowsPublisher(log, 'Agents', agentsTable(layout.kind, [layout], agents)));
  };
  if (agents) {
    const send = standard('/scene', 'SceneUpdate');
    publishers.push((snapshot) => {
      const shown = populationsOf(snapshot).filter(({ kind }) => agents.has(kind));
      const sets = networksOf(snapshot).filter(({ name }) => links?.has(name));
      send(nanosecondsOf(snapshot), sceneOf(shown, sets, snapshot.space, stampOf(snapshot)));
    });
    agents.known.forEach(admit);
  }
  links?.known.forEach(admit);
  const report = events && standard('/events', 'Log');
  earlier?.admitted.forEach(admit);
  if (earlier) log.adopt(earlier.state as LogState);

  return {
    admit,
    flush,
    state: () => log.state,
    sample(snapshot, running) {
      for (const publish of publishers) publish(snapshot, running);
    },
    addEvents(snapshot) {
      if (log.waiting >= CHUNK_BYTES) flush();
      for (const { type: name, data } of snapshot.events) {
        if (!events?.(name)) continue;
        const message = data === undefined ? name : asText(data);
        const entry = {
          timestamp: stampOf(snapshot),
          level: INFO,
          message,
          name,
          file: '',
          line: 0,
        };
        report?.(nanosecondsOf(snapshot), toJson(entry));
      }
    },
  };
}

function metricsPublisher(log: McapLog, table: RecordedTable): Publisher {
  const send = log.open({ topic: '/metrics', type: 'pincer.Metrics', schema: schemaOf(table) });
  return (snapshot, running) => send(nanosecondsOf(snapshot), rowsOf(table, snapshot, running));
}

function rowsPublisher(log: McapLog, type: 'Agents' | 'Links', table: RecordedTable): Publisher {
  const key = type.toLowerCase();
  const send = log.open({
    topic: `/${key}/${table.name}`,
    type: `pincer.${type}.${table.name}`,
    schema: { type: 'object', properties: { [key]: { type: 'array', items: schemaOf(table) } } },
  });
  return (snapshot, running) =>
    send(nanosecondsOf(snapshot), `{"${key}":[${rowsOf(table, snapshot, running)}]}`);
}

/** A snapshot's rows as JSON objects, with commas between them. */
function rowsOf(table: RecordedTable, snapshot: Snapshot, running: Run): string {
  const block = emptyBlock(table);
  table.fill(block, snapshot, running);
  // A viewer needs one plain type for each property, so other data goes as text, and JSON's null,
  // which would stand for NaN or a missing value, is left out.
  const rows = block[0].map((_, row) => {
    const members: Record<string, unknown> = {};
    table.columns.forEach(({ name, type }, i) => {
      const value = block[i][row];
      if (type === 'data') members[name] = asText(value);
      else if (value !== null && !Number.isNaN(value))
        members[name] = type === 'text' ? asText(value) : value;
    });
    return toJson(members);
  });
  return rows.join();
}

function schemaOf({ columns }: RecordedTable): object {
  const properties = columns.map(({ name, type }) => [
    name,
    { type: JSON_TYPES[type === 'data' ? 'text' : type] },
  ]);
  return { type: 'object', properties: Object.fromEntries(properties) as object };
}

const nanosecondsOf = ({ time }: Snapshot): bigint => BigInt(Math.round(time * 1e9));

function stampOf(snapshot: Snapshot): Stamp {
  const nanoseconds = nanosecondsOf(snapshot);
  return { sec: Number(nanoseconds / 1_000_000_000n), nsec: Number(nanoseconds % 1_000_000_000n) };
}
