import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** Every string in a request, as the model would read them. */
export const wordsOf = (value) =>
  value && typeof value === 'object' ? Object.values(value).map(wordsOf).join('\n') : String(value);

/**
 * A model on loopback that plays one generator for each agent. A generator gets its agent's first request, yields
 * replies, and is resumed with `{ result, request }`: its last tool's output, and all the text of the new request.
 */
export async function startModel(host, { primary, worker }) {
  const agents = new Map();
  const failures = [];

  function replyTo(body, headers, id) {
    // Side calls, such as the one for a session's title.
    if (!host.wire.hasTools(body)) return { say: 'Untitled' };
    const key = host.threadOf(headers, body);
    const request = wordsOf(body);
    if (!agents.has(key)) agents.set(key, { requests: [], script: (agents.size ? worker : primary)(request) });
    const agent = agents.get(key);
    agent.requests.push(request);
    const step = agent.script.next({ request, result: agent.lastId && host.wire.resultOf(body, agent.lastId) });
    agent.lastId = id;
    return step.value ?? { say: 'Done.' };
  }

  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end();
    const id = `call_${randomUUID().replaceAll('-', '')}`;
    let reply = { say: 'The script has failed.' };
    let body = {};
    try {
      body = await json(request);
      reply = replyTo(body, request.headers, id);
    } catch (error) {
      failures.push(error);
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(host.wire.stream(reply, id, body).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    failures,
    /** The text of each request, by agent. The primary comes first. */
    requests: () => [...agents.values()].map(({ requests }) => requests),
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
