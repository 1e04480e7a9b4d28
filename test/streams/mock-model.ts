import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * A mock of a language model on loopback. It never gives the same answer twice, takes a varying
 * time, and fails a question that starts with "fail".
 */
export async function mockModel() {
  const seen = { asked: 0, flying: 0, most: 0 };
  const server = createServer((request, response) => {
    const serial = ++seen.asked;
    seen.most = Math.max(seen.most, ++seen.flying);
    setTimeout(
      () => {
        seen.flying--;
        response.statusCode = request.url.startsWith('/fail') ? 500 : 200;
        response.end(JSON.stringify(serial));
      },
      (serial * 7) % 5,
    );
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const chat = async (question, signal) => {
    const response = await fetch(`${url}/${question}`, { signal });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return response.json();
  };
  return { url, seen, chat };
}
