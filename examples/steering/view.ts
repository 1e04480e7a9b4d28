import { look, view } from 'pincer/live';
import steering, { agent, mark, scenes } from './model.js';
import type { Scene } from './scenes.js';

export default view(steering, {
  about:
    'A scene for each steering behaviour. A behaviour asks for a force, and the body does what its limits allow.',
  tips: [
    'Choose another scene, such as hide, queue or claw.',
    'Click an agent to see the forces on it.',
    'Change the body to a vehicle, which must turn to change course.',
  ],
  params: { scene: 'follow-leader' },
  looks: [
    look(mark, { name: 'target or leader', shape: 'ring', colour: 'orange', size: 1.3, trail: 4 }),
    look(agent, { colour: 'blue', size: 1.2, trail: 4 }),
  ],
  marks: (_, { scene }) => {
    const { path }: Scene = scenes[scene];
    return path ? [{ name: 'path', polygon: path, colour: 'grey', dashed: true }] : [];
  },
  ending: ({ time }, { scene }) =>
    `That was ${time.toFixed(0)} s of ${scene}. Choose another scene.`,
});
