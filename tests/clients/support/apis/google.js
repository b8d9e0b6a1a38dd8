// Google's Gemini API, as Gemini CLI uses it.

export const isCompletion = (path) => path.includes(':streamGenerateContent');
export const otherReply = { totalTokens: 1 };

export function read({ tools = [], contents }) {
  return {
    tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map((tool) => tool.name),
    news: contents.slice(contents.findLastIndex((content) => content.role === 'model') + 1),
  };
}

export const shell = (command) => ({ tool: 'run_shell_command', input: { command }, isOwn: true });

export function events({ text, tool, input, isOwn }) {
  const part = tool ? { functionCall: { name: isOwn ? tool : `mcp_plenum_${tool}`, args: input } } : { text };
  const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }];
}
