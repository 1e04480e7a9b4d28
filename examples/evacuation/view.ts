import { vec } from 'pincer';
import { look, view } from 'pincer/live';
import evacuation, { floorPlan, person } from './model.js';

export default view(evacuation, {
  about:
    'A room empties through one door. People are solid, and each keeps 0.8 seconds behind the one ahead, which sets how fast they get out.',
  tips: [
    'Double the width of the door. The room empties in half the time, and the flow for each metre hardly changes.',
    'Narrow the door to 0.5 m, and watch people take turns.',
  ],
  caption: (snapshot, { people }) => `${snapshot.count(person)} of ${people} still inside`,
  ending: ({ time }, { people }, { left, flow }) =>
    `${left} of ${people} got out in ${time.toFixed(0)} seconds, at ${flow.toFixed(2)} people for each metre of door and second. Laboratories measure 1.6 to 2.2.`,
  hints: { people: 'The room grows to hold them', doorWidth: 'In metres' },
  speed: 2,
  looks: [
    look(person, {
      shape: 'circle',
      size: 0.15,
      colourBy: ({ velocity }) => (vec.length(velocity) < 0.5 ? 'held up' : 'walking'),
      colours: { walking: 'blue', 'held up': 'orange' },
    }),
  ],
  bounds({ people, doorWidth }) {
    const { side, safety } = floorPlan(people, doorWidth);
    return [0, 0, safety + 1, side];
  },
  marks(_, { people, doorWidth }) {
    const { side, safety } = floorPlan(people, doorWidth);
    const line = [0, side].map((y) => ({ x: safety, y }));
    return [{ name: 'safety', line, colour: 'green', dashed: true }];
  },
  charts: {
    flow: { unit: 'people / m / s', colour: 'orange' },
    left: { name: 'people out', colour: 'green' },
  },
});
