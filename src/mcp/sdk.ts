// All that is used of the SDK. The build makes this one file of its own, which only `recall mcp` loads.
export { Server } from '@modelcontextprotocol/sdk/server/index.js';
export { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
export { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
export { toJSONSchema } from 'zod/mini';
