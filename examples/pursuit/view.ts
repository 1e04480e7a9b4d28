import { look, view } from 'pincer/live';
import { CAPTURE_RADIUS } from './arena.js';
import pursuit, { evader, pursuer } from './model.js';

export default view(pursuit, {
  about: 'Three pursuers read a faster evader, and close on it in a pincer. Try to get away.',
  looks: [
    look(pursuer, { colour: 'blue', size: 1.3, trail: 4 }),
    look(evader, { colour: 'orange', size: 1.3, trail: 4 }),
  ],
  marks: (world) => {
    const [prey] = world.all(evader);
    const claw = world.all(pursuer).toSorted((a, b) => a.side - b.side);
    return [
      { polygon: [...claw, prey], colour: 'blue', fill: 0.07, width: 0 },
      { circle: prey, radius: CAPTURE_RADIUS, colour: 'orange', fill: 0.12, width: 1 },
    ];
  },
  study: {
    vary: 'strategy',
    values: ['direct', 'aim-and-miss'],
    games: 3,
    metric: 'captureSeconds',
  },
});
