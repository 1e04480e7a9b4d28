import { continuous, host, kind, model, vec2 } from 'pincer';

const walker = kind('walker', { position: vec2() });
const walk = walker.does(({ act }) => act((self) => self.moveBy({ x: 1, y: 0 })));
const ai = host(model('least', { space: continuous({ size: [100, 100] }), stages: [walk] }));
const id = ai.add(walker, { position: { x: 1, y: 1 } });
console.log(ai.advance(3).snapshot.find(walker, id).position.x);
