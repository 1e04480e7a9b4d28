/** What is read of sightings, and in which units. A library stores it under the key `reading`. */
export interface TrackSchema {
  /** The axes along which positions vary. */
  readonly axes: readonly { name: 'x' | 'y' | 'z'; centre: number; unit: number }[];
  /** The usual ticks between an agent's sightings, and its usual speed in the axes' units. */
  readonly gap: number;
  readonly speed: number;
  /** The ticks over which an agent's motion is smoothed, the shortest first. */
  readonly spans: readonly number[];
  readonly states: readonly string[];
  /** Whether agents are often seen again in the same state, so that the length of a stay can be told. */
  readonly stays: boolean;
  readonly events: readonly string[];
  /** Further numbers of a sighting. */
  readonly fields: readonly string[];
  readonly heading: boolean;
  /** The names of neutral things that have a position. */
  readonly things: readonly string[];
  /** The usual number of agents, and how many are followed before the stalest is forgotten. */
  readonly size: number;
  readonly capacity: number;
}

/** The names of the further numbers of an observation. */
export const measuresOf = ({ fields, heading, things, axes }: TrackSchema): string[] => [
  ...fields,
  ...(heading ? ['cosine of the heading', 'sine of the heading'] : []),
  ...things.flatMap((thing) => [
    ...axes.map(({ name }) => `${name} of ${thing}`),
    `distance to ${thing}`,
  ]),
];

/** The fields of a sighting that are read. */
export const fieldsRead = ({ axes, states, events, heading, fields }: TrackSchema): string[] => [
  ...Object.entries({
    position: axes.length,
    state: states.length,
    event: events.length,
    heading,
  }).flatMap(([name, read]) => (read ? [name] : [])),
  ...fields,
];
