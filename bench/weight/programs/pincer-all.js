import * as pincer from 'pincer';

console.log(Object.keys(pincer).length);
