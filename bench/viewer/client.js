// A viewer in a process of its own. It decodes and acknowledges every update, or stops reading.
import { decode } from 'pincer/live';
import { WebSocket } from 'ws';

let socket;
process.on('message', ({ url, stall }) => {
  socket?.terminate();
  const own = (socket = Object.assign(new WebSocket(url), { binaryType: 'arraybuffer' }));
  own.once('message', () => process.send('connected'));
  own.on('message', (data) => {
    decode(data);
    if (stall) own.pause();
    else own.send('{"type":"ack"}');
  });
  own.on('error', () => undefined); // The server ends it.
});
process.on('disconnect', () => socket?.terminate());
