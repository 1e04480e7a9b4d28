import { host, kind, model, vec2 } from 'pincer';
import { drive, pointMass, seek } from 'pincer/steering';

const seeker = kind('seeker', { position: vec2(), velocity: vec2() });
const body = pointMass({ maxSpeed: 1, maxForce: 100 });
const go = seeker.does(({ act }) => act(drive(body, seek({ x: 50, y: 1 }))));
const ai = host(model('steering', { stages: [go] }));
const id = ai.add(seeker, { position: { x: 1, y: 1 } });
console.log(ai.advance(3).snapshot.find(seeker, id).position.x);
