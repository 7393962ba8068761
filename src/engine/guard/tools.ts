export interface ToolPaths {
  writes: string[];
  reads: string[];
}

const PATH_KEY = /^(?:(?:file|notebook|relative|absolute|target|dir|directory)?paths?|files?|filename|targetfile)$/;
const SOURCE_KEY = /^(?:source|src|from|old)(?:path|file)?$/;
const DESTINATION_KEY = /^(?:destination|dest|new|output|save)(?:path|file)$|^(?:destination|dest)$/;
const WRITE_VERB = /\b(?:write|edit|create|update|delete|remove|move|rename|replace|insert|append|patch|save)\b/;
/** With one of these, `path` names something on a server and not on this disk. */
const REMOTE_KEY = /^(?:owner|repo|repository|bucket|projectid|url|host)$/;

const strings = (value: unknown): string[] =>
  [value].flat().filter((item): item is string => typeof item === 'string' && item !== '');

/** An MCP tool declares no effects, so its name and the names of its arguments are all there is to go by. */
function mcpPaths(toolName: string, input: Record<string, unknown>): ToolPaths {
  const fields = Object.entries(input).map(([key, value]) => ({ key: key.replace(/[_-]/g, '').toLowerCase(), value }));
  if (fields.some(({ key }) => REMOTE_KEY.test(key))) return { writes: [], reads: [] };
  const under = (pattern: RegExp): string[] => fields.flatMap((f) => (pattern.test(f.key) ? strings(f.value) : []));
  const action = toolName
    .slice(toolName.lastIndexOf('__') + 2)
    .replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ')
    .toLowerCase();
  const named = under(PATH_KEY);
  const onFiles = /\b(?:files?|directory|folder)\b/.test(action);
  if (onFiles && /\bcopy\b/.test(action)) {
    return { writes: under(DESTINATION_KEY), reads: [...named, ...under(SOURCE_KEY)] };
  }
  if (!WRITE_VERB.test(action)) return { writes: [], reads: named };
  return { writes: onFiles ? [...named, ...under(SOURCE_KEY), ...under(DESTINATION_KEY)] : named, reads: [] };
}

export function toolPaths(toolName: string, input: unknown): ToolPaths {
  const fields = (typeof input === 'object' && input !== null ? input : {}) as Record<string, unknown>;
  switch (toolName) {
    case 'Write':
    case 'Edit':
      return { writes: strings(fields.file_path), reads: [] };
    case 'NotebookEdit':
      return { writes: strings(fields.notebook_path), reads: [] };
    case 'Read':
      return { writes: [], reads: strings(fields.file_path) };
    case 'Grep':
      return { writes: [], reads: [...strings(fields.path), ...strings(fields.glob).filter((g) => g[0] !== '!')] };
    default:
      return toolName.startsWith('mcp__') ? mcpPaths(toolName, fields) : { writes: [], reads: [] };
  }
}
