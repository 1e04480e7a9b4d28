import * as yuka from 'yuka';

console.log(Object.keys(yuka).length);
