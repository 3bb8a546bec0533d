// How each model API streams a reply, and where a later request carries a tool's result.
// A reply is `{ say }`, `{ tool, input, namespace? }`, or for Codex's script tool `{ tool, script }`.

const event = (type, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const data = (record) => `data: ${JSON.stringify(record)}\n\n`;

/** The text of a message's content, which is a string or a list of parts. */
export const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');

export const anthropicMessages = {
  hasTools: (body) => body.tools?.length > 0,
  resultOf: (body, id) =>
    textOf(body.messages.flatMap(({ content }) => content).find((block) => block.tool_use_id === id)?.content),
  stream({ say, tool, input }, id) {
    const usage = { input_tokens: 10, output_tokens: 10 };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage };
    const block = tool ? { type: 'tool_use', id, name: tool, input: {} } : { type: 'text', text: '' };
    const delta = tool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text: say };
    return [
      event('message_start', { message }),
      event('content_block_start', { index: 0, content_block: block }),
      event('content_block_delta', { index: 0, delta }),
      event('content_block_stop', { index: 0 }),
      event('message_delta', { delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage }),
      event('message_stop'),
    ];
  },
};

export const openaiResponses = {
  hasTools: (body) => body.tools?.length > 0 || body.input.some(({ type }) => type === 'additional_tools'),
  resultOf: (body, id) => textOf(body.input.find((item) => item.call_id === id && 'output' in item)?.output),
  stream(reply, id) {
    const usage = { input_tokens: 10, output_tokens: 10, total_tokens: 20 };
    return [
      event('response.created', { response: { id: `resp_${id}` } }),
      event('response.output_item.done', { item: responseItem(reply, id) }),
      event('response.completed', { response: { id: `resp_${id}`, usage } }),
    ];
  },
};

function responseItem({ say, tool: name, input, namespace, script }, id) {
  if (script) return { type: 'custom_tool_call', call_id: id, name, input: script };
  if (name) return { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) };
  return { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text: say }] };
}

export const chatCompletions = {
  hasTools: (body) => body.tools?.length > 0,
  resultOf: (body, id) => textOf(body.messages.find((message) => message.tool_call_id === id)?.content),
  stream({ say, tool, input }, id) {
    const chunk = { id: `chat_${id}`, object: 'chat.completion.chunk', created: 1, model: 'mock' };
    const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
    const delta = { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: say }) };
    const usage = { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 };
    return [
      data({ ...chunk, choices: [{ index: 0, delta }] }),
      data({ ...chunk, choices: [{ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }], usage }),
      'data: [DONE]\n\n',
    ];
  },
};

// A subagent's last words must go through this tool, which takes a text or, for the stock agent, an object.
const finishingTool = (body) =>
  body.tools?.flatMap((tool) => tool.functionDeclarations ?? []).find(({ name }) => name === 'complete_task');

function geminiPart({ say, tool, input }, body) {
  if (tool) return { functionCall: { name: tool, args: input } };
  const finish = finishingTool(body);
  if (!finish) return { text: say };
  const { type } = (finish.parameters ?? finish.parametersJsonSchema).properties.result;
  return { functionCall: { name: finish.name, args: { result: type === 'object' ? { response: say } : say } } };
}

export const geminiContents = {
  hasTools: (body) => body.tools?.length > 0,
  isSubagent: (body) => finishingTool(body) !== undefined,
  resultOf(body) {
    const parts = body.contents.flatMap(({ parts }) => parts);
    const { response } = parts.findLast((part) => part.functionResponse).functionResponse;
    return (response.output ?? response.error).replace(/^(?:<untrusted_context>\n)?Output: /, '');
  },
  stream(reply, _id, body) {
    const content = { role: 'model', parts: [geminiPart(reply, body)] };
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 };
    return [data({ candidates: [{ content, finishReason: 'STOP' }], usageMetadata })];
  },
};
