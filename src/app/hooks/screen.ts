import { projectPath } from '../../engine/guard/paths.ts';
import { lines } from '../../engine/wording.ts';
import type { Project } from '../../io/project.ts';
import { screenCommand, screenText } from '../jev/screen.ts';
import { portsOf } from '../real-ports.ts';
import type { Reply } from '../reply.ts';
import { readContextOf } from '../session/guard-context.ts';
import { readMission } from '../store/open.ts';
import { settingsOf } from '../store/settings.ts';
import type { ToolResult } from './hook-call.ts';

const NOT_CONTENT = new Set(['type', 'base64', 'filePath', 'url', 'codeText']);

export const screenShellCall = (project: Project, command: string): Promise<Reply> =>
  screenCommand(portsOf(project), command);

/** The text in a tool's result, whose shape is the host's own. An image's bytes are not text. */
function textIn(value: unknown): string {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value : '';
  return lines(Object.entries(value).map(([key, inner]) => !NOT_CONTENT.has(key) && textIn(inner)));
}

/** `gates.injection`, for what was fetched or read from outside the project. */
export async function screenContent(
  project: Project,
  { tool, input, cwd, response }: ToolResult,
): Promise<Reply | undefined> {
  const m = await readMission(project);
  const settings = settingsOf(project, m);
  if (!settings.gates.injection) return undefined;
  if (tool === 'Read' && projectPath(String(input.file_path), cwd, readContextOf(project, settings)) !== undefined)
    return undefined;

  const text = textIn(response);
  return text ? screenText(portsOf(project), m, tool, text) : undefined;
}
