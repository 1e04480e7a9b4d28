import { continuous, kind, loadGame, model, saveGame, vec2 } from 'pincer';

const walker = kind('walker', { position: vec2() });
const walk = walker.does(({ act }) => act((self) => self.moveBy({ x: 1, y: 0 })));
const game = model('saving', { space: continuous({ size: [100, 100] }), stages: [walk] });
const ai = loadGame(game, null);
const id = ai.add(walker, { position: { x: 1, y: 1 } });
console.log(loadGame(game, saveGame(ai)).advance(3).snapshot.find(walker, id).position.x);
