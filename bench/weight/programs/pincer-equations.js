import { host, kind, model } from 'pincer';
import { dynamics } from 'pincer/dynamical';
import { equations } from 'pincer/equations';

const tank = kind('tank', { level: 0 });
const filling = dynamics('filling', { kind: tank, flow: equations("level' = 1") });
const fill = tank.does(({ act }) => act(filling));
const ai = host(model('equations', { stages: [fill] }));
const id = ai.add(tank);
console.log(ai.advance(3).snapshot.find(tank, id).level);
