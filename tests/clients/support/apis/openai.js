// OpenAI's Responses API, as Codex uses it. Its model calls tools from a script, which it hands to `exec`.

export const isCompletion = (path) => path.endsWith('/responses');
export const otherReply = { models: [] };

const isModels = (item) => item.role === 'assistant' || item.type === 'custom_tool_call';
const names = (tool) => (tool.tools ? tool.tools.flatMap(names) : [tool.name ?? tool.type]);

export function read({ tools = [], input, text }) {
  // A request for the session's title has tools too, and a schema for its answer.
  if (text?.format) return { tools: [] };
  return {
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap(names),
    news: input.slice(input.findLastIndex(isModels) + 1),
  };
}

export function shell(cmd) {
  const input = { cmd, sandbox_permissions: 'require_escalated', justification: 'It leaves the sandbox.' };
  return { tool: 'exec_command', input, isOwn: true };
}

export function events({ text, tool, input, isOwn }, id) {
  const script = `text(await tools.${isOwn ? '' : 'mcp__plenum__'}${tool}(${JSON.stringify(input)}))`;
  const item = tool
    ? { type: 'custom_tool_call', call_id: `call_${id}`, name: 'exec', input: script }
    : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  const response = { id: `resp_${id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
  return [
    { type: 'response.created', response },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response },
  ];
}
