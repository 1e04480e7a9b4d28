/** What to record: the user's options, checked against the model. */
import { fail, show, suggest, trueOrFalse, whole } from '../../../base/errors.js';
import { checkOptions, keyed, nameList } from '../../../base/options.js';
import type { Run } from '../../../streams/run/run.js';
import type { AgentData } from '../../../world/agent.js';
import type { FieldSpec } from '../../../world/fields.js';
import type { Kind } from '../../../world/kind.js';
import type { Links } from '../../../world/links/links.js';
import type { Network } from '../../../world/links/network.js';
import type { Population } from '../../../world/snapshot/population.js';
import type { Snapshot } from '../../../world/snapshot/snapshot.js';

/** With none of `metrics`, `agents`, `fields`, `labels`, `links` and `events`, the metrics are recorded. */
export interface RecordOptions<M extends string = string, F = Record<string, unknown>> {
  /** Some of the model's metrics, or `true` for all. */
  metrics?: boolean | readonly M[];
  /** The kinds whose agents get a row in each tick, or `true` for all. */
  agents?: boolean | readonly (Kind<F> | Kind<unknown> | string)[];
  /** The fields in those rows. By default, all. */
  fields?: readonly string[];
  /** More columns of text, each worked out from the agent: its zone, say, for `pincer infer`. */
  labels?: Record<string, (agent: AgentData<F>, snapshot: Snapshot) => string>;
  /** The sets whose links get a row in each tick, or `true` for all. */
  links?: boolean | readonly (Pick<Links, 'name' | 'fields'> | string)[];
  /** Some types of event, or `true` for all. */
  events?: boolean | readonly string[];
  /** Ticks from one record of metrics, agents and links to the next. The last tick is always recorded. */
  every?: number;
  /** Whether an existing file may be replaced. */
  overwrite?: boolean;
}

/** A kind or a set of links, as far as its rows need it. */
export interface TableLayout {
  /** The name of either. */
  readonly kind: string;
  readonly links?: true;
  readonly fields: Readonly<Record<string, FieldSpec>>;
}

/** Which kinds, or which sets of links, are recorded. */
export interface GroupSelection {
  /** The chosen kinds or sets that are known at the start. */
  readonly known: readonly TableLayout[];
  /** Whether the one of this name is chosen. */
  readonly has: (name: string) => boolean;
}

/** Which kinds are recorded, and with which columns. */
export interface AgentSelection extends GroupSelection {
  readonly fields: readonly string[] | undefined;
  readonly labels: NonNullable<RecordOptions['labels']>;
}

/** What a recording holds. A part that is not recorded is `undefined`. */
export interface RecordedParts {
  readonly metrics: readonly string[] | undefined;
  readonly agents: AgentSelection | undefined;
  readonly links: GroupSelection | undefined;
  readonly events: ((type: string) => boolean) | undefined;
  readonly every: number;
}

/** `defaults` is what to record if the options choose nothing, and `layouts` the kinds and sets at the start. */
export function select(
  running: Run,
  given: RecordOptions,
  defaults: RecordOptions,
  layouts: readonly TableLayout[] = layoutsOf(running.snapshot),
): RecordedParts {
  checkOptions(given, 'a recording', {
    metrics: allOrSome,
    agents: allOrSome,
    fields: nameList,
    labels: keyed,
    links: allOrSome,
    events: (events: boolean | string[], what) =>
      typeof events === 'boolean' || nameList(events, what),
    every: (every: number) => whole(every, 'The number of ticks between records', 1),
    overwrite: trueOrFalse,
  });
  if (given.agents === false && (given.fields ?? given.labels))
    fail(`A recording's "fields" and "labels" are columns of its agents. Leave out agents: false.`);
  const chosen =
    given.metrics || given.agents || given.fields || given.labels || given.links || given.events;
  const options = chosen ? given : { ...defaults, ...withoutGaps(given) };
  const {
    metrics,
    fields,
    labels,
    agents = !!(fields ?? labels),
    links,
    events,
    every = 1,
  } = options;
  if (!metrics && !agents && !links && !events)
    fail('Choose metrics, agents, links or events to record.');
  const kinds = layouts.filter((layout) => !layout.links);
  const sets = layouts.filter((layout) => layout.links);
  return {
    metrics: metrics ? selectMetrics(running, metrics) : undefined,
    agents: agents ? selectAgents(kinds, agents, options) : undefined,
    links: links ? selectLinks(sets, links) : undefined,
    events: events ? (type) => events === true || events.includes(type) : undefined,
    every,
  };
}

function allOrSome(value: unknown, what: string): void {
  if (typeof value !== 'boolean' && !Array.isArray(value))
    fail(`${what} must be a list, or true for all, not ${show(value)}.`);
}

export const populationsOf = ({ populations }: Snapshot): Population[] =>
  Object.values(populations) as Population[];

export const networksOf = ({ links = {} }: Snapshot): Network[] =>
  Object.values(links) as Network[];

/** The kinds and sets of links that a snapshot has. */
export const layoutsOf = (snapshot: Snapshot): TableLayout[] => [
  ...populationsOf(snapshot).map(({ kind, fields }) => ({ kind, fields })),
  ...networksOf(snapshot).map(layoutOfSet),
];

const layoutOfSet = ({ name, fields }: Pick<Links, 'name' | 'fields'>): TableLayout => ({
  kind: name,
  fields,
  links: true,
});

const withoutGaps = (options: RecordOptions): RecordOptions =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));

function selectMetrics({ definition, model }: Run, chosen: true | readonly string[]): string[] {
  const all = Object.keys(definition.metrics ?? {});
  if (chosen === true) return all;
  checkAmong(chosen, all, `Model "${model.name}" has no metric`);
  return [...new Set(chosen)];
}

function selectAgents(
  present: readonly TableLayout[],
  chosen: true | readonly (Kind<unknown> | string)[],
  { fields, labels = {} }: RecordOptions,
): AgentSelection {
  const layouts = new Map<string, TableLayout>(present.map((one) => [one.kind, one]));
  const names = (chosen === true ? [...layouts.keys()] : chosen).map((kind) => {
    if (typeof kind === 'string') return kind;
    layouts.set(kind.name, { kind: kind.name, fields: kind.fields });
    return kind.name;
  });
  checkAmong(names, [...layouts.keys()], 'At the start, the world has no kind');
  const known = [...layouts.values()].filter(({ kind }) => names.includes(kind));
  const available = new Set(known.flatMap((layout) => Object.keys(layout.fields)));
  checkAmong(fields ?? [], [...available], 'The recorded agents have no field');

  // Where only fields are named, a kind that has none of them would give empty rows.
  const fits = (layout: TableLayout): boolean =>
    chosen !== true || !fields?.length || fields.some((field) => field in layout.fields);
  const left = known.filter((layout) => !fits(layout)).map(({ kind }) => kind);
  return {
    known: known.filter(fits),
    has: (kind) => (chosen === true ? !left.includes(kind) : names.includes(kind)),
    fields,
    labels,
  };
}

function selectLinks(
  present: readonly TableLayout[],
  chosen: Exclude<RecordOptions['links'], false | undefined>,
): GroupSelection {
  if (chosen === true) return { known: present, has: () => true };
  const lack = (name: string): string =>
    `At the start, the world has no links named "${name}". ${suggest(
      name,
      present.map(({ kind }) => kind),
    )} ` + 'For links that are made later, record all of them, or give the set itself.';
  const sets = chosen.map((set) =>
    typeof set === 'string'
      ? (present.find(({ kind }) => kind === set) ?? fail(lack(set)))
      : layoutOfSet(set),
  );
  return { known: sets, has: (name) => sets.some(({ kind }) => kind === name) };
}

function checkAmong(names: readonly string[], known: readonly string[], lack: string): void {
  for (const name of names)
    if (!known.includes(name)) fail(`${lack} "${name}". ${suggest(name, known)}`);
}
