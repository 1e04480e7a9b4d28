/** The numbers that are read off each observation, and summed over a match. */
import { log } from '../../../../base/math.js';
import { cosineOf, lengthOf, sineOf } from '../numerics/geometry.js';
import { rankOn } from '../numerics/quantile-grid.js';
import type { Observation } from '../observation/observation.js';
import { measuresOf } from '../observation/schema.js';
import type { Encoding } from './encoding.js';

/** One number that is read off an observation. */
export interface Signal {
  readonly name: string;
  /** Gives NaN or nothing for an observation that lacks it. */
  readonly read: (observation: Observation) => number | null | undefined;
  /** Whether its first, latest and extreme values matter, as well as its usual ones. */
  readonly detailed?: boolean;
  /** Whether it is a turn, of which a mirror image has the opposite. */
  readonly sided?: boolean;
}

const SPANS = ['short', 'medium', 'long'];

/** The signals that tracks of this encoding have. */
export function signalsOf({ reading, vocabulary, silences }: Encoding): Signal[] {
  const signals = reading.axes.length > 0 ? motionSignals(reading) : [];
  if (reading.axes.length > 0 && reading.size > 1) signals.push(...TEAM_SIGNALS);
  if (silences)
    signals.push({ name: 'time between sightings', read: ({ gap }) => log(1 + gap), detailed });
  if (reading.stays)
    signals.push(
      { name: 'time in a state', read: ({ stay }) => log(1 + stay) },
      {
        name: 'length of a stay',
        read: ({ stay, state, stateBefore }) => (state === stateBefore ? NaN : log(1 + stay)),
        detailed,
      },
    );
  for (const [m, name] of measuresOf(reading).entries()) {
    const read = ({ measures }: Observation): number =>
      Number.isNaN(measures[m]) ? NaN : rankOn(vocabulary.ladders[m], measures[m]) - 0.5;
    signals.push({ name, read, detailed });
  }
  return signals;
}

const [detailed, sided] = [true, true];

function motionSignals({ axes, size, spans }: Encoding['reading']): Signal[] {
  const anchor = size > 1 ? "the team's middle" : 'the starting place';
  return [
    ...axes.flatMap(({ name }, d): Signal[] => [
      { name, read: ({ place }) => place?.[d], detailed },
      { name: `velocity along ${name}`, read: ({ velocity }) => velocity?.[d], detailed },
    ]),
    { name: 'speed', read: ({ velocity }) => velocity && lengthOf(velocity), detailed },
    { name: 'stillness', read: ({ velocity }) => velocity && 1 / (1 + 8 * lengthOf(velocity)) },
    { name: 'acceleration', read: ({ gait }) => gait && Math.abs(gait[1]), detailed },
    { name: 'straightness', read: ({ gait }) => gait?.[2], detailed },
    { name: 'turn to the left', read: ({ gait }) => gait?.[3], sided },
    { name: `distance from ${anchor}`, read: ({ offset }) => offset && lengthOf(offset), detailed },
    {
      name: `motion away from ${anchor}`,
      read: ({ offset, smoothed }) => offset && smoothed && cosineOf(offset, smoothed[0].velocity),
    },
    { name: 'distance from the centre', read: ({ place }) => place && lengthOf(place), detailed },
    {
      name: 'circling of the centre',
      read: ({ place, smoothed }) => place && smoothed && sineOf(place, smoothed[0].velocity),
      sided,
    },
    ...spans.flatMap((_, k): Signal[] => {
      const over = `over ${SPANS[k]} stretches`;
      return [
        { name: `speed ${over}`, read: ({ smoothed }) => smoothed?.[k].speed },
        { name: `directness ${over}`, read: ({ smoothed }) => smoothed?.[k].directness },
        { name: `straightness ${over}`, read: ({ smoothed }) => smoothed?.[k].cosine },
        { name: `turn to the left ${over}`, read: ({ smoothed }) => smoothed?.[k].sine, sided },
      ];
    }),
  ];
}

const TEAM_SIGNALS: readonly Signal[] = [
  { name: 'distance to a teammate', read: ({ nearest }) => nearest, detailed },
  { name: 'length of the formation', read: ({ extent }) => extent?.[0] },
  { name: 'width of the formation', read: ({ extent }) => extent?.[1] },
  {
    name: 'roundness of the formation',
    read: ({ extent }) => extent && extent[1] / (extent[0] + 1e-9),
  },
  { name: 'alignment with teammates', read: ({ alignment }) => alignment },
  {
    name: "circling of the team's middle",
    read: ({ offset, smoothed }) => offset && smoothed && sineOf(offset, smoothed[0].velocity),
    sided,
  },
];
