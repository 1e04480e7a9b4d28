import { vec, type Snapshot } from 'pincer';
import { look, view, type Mark } from 'pincer/live';
import tag, { BASE_LIMIT, BASE_RADIUS, BASES, player, RADIUS, USER } from './model.js';
import { ROCK_RADIUS, ROCKS } from './model.js';

type Cast = { user: string; cognitivePlayers: number };

function nameOf(id: number, { user, cognitivePlayers }: Cast): string {
  if (id === USER) return user === 'human' ? 'you' : 'the user';
  return `${id <= cognitivePlayers ? 'cognitive' : 'simple'} ${id}`;
}

const sentence = (text: string): string => `${text[0].toUpperCase()}${text.slice(1)}.`;
const names = new Intl.ListFormat('en-GB');

/** Who is It, and for a person why they cannot move or cannot be tagged. */
function caption(world: Snapshot, cast: Cast): string {
  const its = world.all(player).filter(({ it }) => it);
  const who = sentence(`${names.format(its.map(({ id }) => nameOf(id, cast)))} are It`);
  const you = world.find(player, USER);
  if (!you || cast.user !== 'human') return who;
  if (world.time >= you.stillUntil) return you.safe ? `${who} You are safe for now.` : who;
  const wait = `for ${(you.stillUntil - world.time).toFixed(1)} s`;
  // A rock throws a player back to this distance, and nobody moves while stunned.
  const thrown = (rock: typeof you.position): boolean =>
    Math.abs(vec.distance(you.position, rock) - ROCK_RADIUS - 2 * RADIUS) < 1e-9;
  return ROCKS.some(thrown)
    ? `${who} You hit a rock, and are stunned ${wait}.`
    : `${who} You were tagged, and must count ${wait}.`;
}

function marks(world: Snapshot, { user }: Cast): Mark[] {
  const around = world.all(player).flatMap((self): (Mark | false)[] => [
    self.it && {
      name: 'glow round It',
      circle: self,
      radius: 1.2,
      colour: 'red',
      fill: 0.15,
      width: 0,
    },
    world.time < self.stillUntil && {
      name: 'stunned or counting',
      circle: self,
      radius: 0.9,
      dashed: true,
    },
    self.mittenLost && {
      name: 'lost mitten',
      circle: self.mitten,
      radius: 0.25,
      colour: 'yellow',
      fill: 1,
    },
    self.id === USER &&
      user === 'human' && {
        name: 'you',
        circle: self,
        radius: 1.1,
        colour: 'orange',
        width: 2.5,
      },
  ]);
  const base = { name: 'base', radius: BASE_RADIUS, colour: 'green', fill: 0.15 };
  return [...BASES.map((circle) => ({ ...base, circle })), ...around.filter((mark) => !!mark)];
}

export default view(tag, {
  about: `Two players are It, and the rest run round the bases, which protect them for ${BASE_LIMIT} s. A rock stuns whoever hits it. The cognitive players' moods are differential equations.`,
  tips: [
    'Play it yourself, and keep away from the red players.',
    'Click a cognitive player to see its urges compete.',
  ],
  looks: [
    look(player, {
      size: 0.55,
      trail: 2.5,
      colourBy: ({ it, role }) => (it ? 'It' : role),
      colours: { It: 'red', user: 'ink', cognitive: 'blue', simple: 'grey' },
      label: ({ id, role, task }) =>
        role === 'cognitive'
          ? `${id}: ${task.replace(/[A-Z]/g, ' $&').toLowerCase()}`
          : role === 'user'
            ? 'user'
            : `${id}`,
    }),
  ],
  marks,
  hints: {
    training: 'The seconds in which cognitive players learn.',
    mittenDrop: 'The second of each round at which they drop a mitten.',
  },
  charts: {
    meanSecondsAsIt: { name: "a cognitive player's mean turn as It", unit: 's' },
    meanBasesPerRun: { name: 'its mean bases in a run' },
  },
  events: {
    tag: ({ by, caught }: { by: number; caught: number }, cast) =>
      sentence(`${nameOf(by, cast)} tagged ${nameOf(caught, cast)}`),
    penalty: ({ id }: { id: number }, cast) => sentence(`${nameOf(id, cast)} hit a rock`),
  },
  caption,
  ending: (_, { cognitivePlayers }, { meanSecondsAsIt }) =>
    cognitivePlayers > 0 && meanSecondsAsIt > 0
      ? `Time is up. A cognitive player who was It took ${meanSecondsAsIt.toFixed(1)} s on average to tag someone.`
      : 'Time is up.',
});
