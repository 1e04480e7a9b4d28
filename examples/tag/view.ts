import { look, view } from 'pincer/live';
import tag, { BASE_RADIUS, BASES, player } from './model.js';

export default view(tag, {
  about: 'Tag with bases, played by agents whose moods are differential equations. Join in.',
  looks: [
    look(player, {
      size: 0.55,
      trail: 2.5,
      colourBy: ({ it, role }) => (it ? 'It' : role),
      colours: { It: 'red', user: 'ink', cognitive: 'blue', simple: 'grey' },
      label: ({ role, task }) => (role === 'cognitive' ? task : role === 'user' ? 'user' : ''),
    }),
  ],
  marks: (world) => [
    ...BASES.map((circle) => ({ circle, radius: BASE_RADIUS, colour: 'green', fill: 0.15 })),
    ...world
      .all(player)
      .flatMap((self) => [
        ...(self.it ? [{ circle: self, radius: 1.2, colour: 'red', fill: 0.15, width: 0 }] : []),
        ...(self.mittenLost
          ? [{ circle: self.mitten, radius: 0.25, colour: 'yellow', fill: 1 }]
          : []),
      ]),
  ],
});
