import { look, view, type Mark } from 'pincer/live';
import { placeOf, POSTS } from './field.js';
import paintball, { player } from './model.js';

const COLOURS = { blue: 'blue', red: 'red' } as const;
const RANGE = 25;

const bunkers = POSTS.map((post): Mark => {
  const circle = placeOf(post, 'blue');
  const colour = post === 'base' ? 'blue' : post === 'flag' ? 'red' : undefined;
  return colour
    ? { circle, radius: 3.6, colour, fill: 0.12 }
    : { circle, radius: 2, colour: 'grey', fill: 0.15, width: 1, opacity: 0.8 };
});

export default view(paintball, {
  about: "Five a side. Blue works out red's strategy from glimpses, and switches to counter it.",
  speed: 3,
  looks: [
    look(player, {
      colourBy: 'team',
      colours: COLOURS,
      size: ({ posture }) => (posture === 'tucked' ? 0.8 : 1.2),
      label: ({ carrying }) => (carrying ? 'flag' : ''),
      trail: 8,
    }),
  ],
  marks: (world) => {
    const { space } = world;
    const [blue, red] = ['blue', 'red'].map((side) =>
      world.all(player).filter(({ team }) => team === side),
    );
    const sightLines = blue.flatMap((ours) =>
      red
        .filter(({ position }) => space.distance(ours.position, position) <= RANGE)
        .filter(({ position }) => !space.terrain?.raycast(ours.position, position))
        .map((theirs) => ({ line: [ours, theirs], colour: 'yellow', width: 1, opacity: 0.6 })),
    );
    return [...bunkers, ...sightLines];
  },
});
