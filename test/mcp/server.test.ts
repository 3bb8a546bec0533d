import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { choose, ids, notes, request, step, textOf } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';

test('the MCP server', async (context) => {
  const box = scratch(notes({ backend: ['The queue runs on Postgres.', { tags: ['queue'] }] }));
  const client = new Client({ name: 'test', version: '1' });
  const args = [join(ROOT, 'scripts/recall.mjs'), 'mcp', '--project', box.project];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: box.env, cwd: box.home }));
  context.after(() => client.close());
  const call = (name, input) => client.callTool({ name, arguments: input });
  const body = request(['queue', 'job'], { validate: { query: 'postgres' }, select: [choose('backend')] });

  await context.test('lists the read-only tools with their schemas', async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ['search', 'explore', 'validate', 'select', 'get', 'sessions', 'show', 'tags', 'habits', 'propose'],
    );
    assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
    assert.deepEqual(tools[1].inputSchema.required, ['objective', 'explore']);
    assert.deepEqual(tools[3].inputSchema.required, ['select']);
  });

  await context.test('answers as the CLI does', async () => {
    for (const name of ['explore', 'validate', 'select']) {
      const { content, structuredContent } = await call(name, body);
      assert.deepEqual(structuredContent, step(box, name, body));
      assert.equal(`${content[0].text}\n`, textOf(box, name, JSON.stringify(body)));
    }
    const { round } = (await call('validate', body)).structuredContent;
    assert.deepEqual(
      (await call('select', { round, select: body.select })).structuredContent,
      step(box, 'select', body),
    );
    assert.deepEqual((await call('get', { ids: ['backend'] })).structuredContent, box.recall('get', 'backend'));
    assert.deepEqual((await call('sessions')).structuredContent, box.recall('sessions'));
    assert.match((await call('show', { session: 'none' })).content[0].text, /MEMORY_NOT_FOUND/);
    assert.deepEqual((await call('tags')).structuredContent, box.recall('tags', 'list'));
  });

  await context.test("gives the CLI's errors, and goes on", async () => {
    for (const [name, input, code] of [
      ['explore', request(['one']), 'PROTOCOL_ERROR'],
      ['search', { qeury: 'a' }, 'VALIDATION_ERROR'],
      ['get', { ids: ['nothing'] }, 'MEMORY_NOT_FOUND'],
      ['search', { query: 'a'.repeat(2 ** 20) }, 'LIMIT_EXCEEDED'],
      ['remember', { text: 'a' }, 'VALIDATION_ERROR'],
    ]) {
      const { isError, content } = await call(name, input);
      assert.deepEqual([isError, JSON.parse(content[0].text).error.code], [true, code]);
    }
  });

  await context.test('sees a note written since it started, in calls made at once', async () => {
    box.write(notes({ later: 'A zebra came later.' }));
    for (const { structuredContent } of await Promise.all([1, 2, 3].map(() => call('search', { query: 'zebra' })))) {
      assert.deepEqual(ids(structuredContent.results), ['later']);
    }
  });
});
