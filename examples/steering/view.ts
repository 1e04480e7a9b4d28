import { look, view } from 'pincer/live';
import steering, { agent, mark, scenes } from './model.js';
import type { Scene } from './scenes.js';

export default view(steering, {
  about: 'A scene for each steering behaviour. Click an agent to see the forces on it.',
  params: { scene: 'follow-leader' },
  looks: [
    look(mark, { shape: 'ring', colour: 'orange', size: 1.3, trail: 4 }),
    look(agent, { colour: 'blue', size: 1.2, trail: 4 }),
  ],
  marks: (_, { scene }) => {
    const { path }: Scene = scenes[scene];
    return path ? [{ polygon: path, colour: 'grey', dashed: true }] : [];
  },
});
