import { Vector3 } from 'yuka';

console.log(new Vector3(1, 2).add(new Vector3(3, 4)).x);
