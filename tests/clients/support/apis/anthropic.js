// Anthropic's Messages API, as Claude Code uses it.

export const isCompletion = (path) => /\/v1\/messages(\?|$)/.test(path);
export const otherReply = { input_tokens: 1 };

export function read({ tools = [], messages }) {
  return {
    tools: tools.filter((tool) => !tool.defer_loading).map((tool) => tool.name),
    news: messages.slice(messages.findLastIndex((message) => message.role === 'assistant') + 1),
  };
}

export const shell = (command) => ({ tool: 'Bash', input: { command }, isOwn: true });

export function events({ text, tool, input, isOwn }, id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
  const block = tool
    ? { type: 'tool_use', id: `toolu_${id}`, name: isOwn ? tool : `mcp__plenum__${tool}`, input: {} }
    : { type: 'text', text: '' };
  const delta = tool ? { type: 'input_json_delta', partial_json: JSON.stringify(input) } : { type: 'text_delta', text };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}
