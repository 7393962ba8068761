import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installedClaude } from '../src/scripted/host.ts';
import { playScript } from '../src/scripted/play.ts';
import { temporaryFolder } from '../src/scripted/project.ts';
import { stageStory } from '../src/scripted/story.ts';

const ROOT = resolve(import.meta.dirname, '..');
const PLAN_NOTE = /^.*features\.json (?:was modified|changed).*(?:\n *\d+\s.*)*/gm;
const DENIAL = /(?<=hook error: )\[MISSION GUARD\].*/g;
/** A diff, or a test to follow. */
const QUOTED_FILES = /^(`{3,})\n[\s\S]*?\n\1$/gm;
const LIMIT = 26_000;

const bytes = (texts: (string | undefined)[]): number => Buffer.byteLength(texts.join(''));
const [FRONT, BODY] = [1, 2];
const partOf = (file: string, part: number): string =>
  readFileSync(join(ROOT, file), 'utf8').split(/^---$/m)[part] ?? '';

/** Each text counts once for each conversation that it enters. A refusal of a tool call may come from the hook server, and so
 * is read from the requests. */
async function measure(dispatch: string): Promise<string[]> {
  const folder = temporaryFolder('bench');
  const played = await playScript({
    ...stageStory(folder, { dispatch }),
    binary: installedClaude(ROOT),
    plugins: [ROOT],
  });
  rmSync(folder, { recursive: true, force: true });
  if (!played.systemMessages.some((message) => message.includes('✓ Complete')))
    throw new Error('The mission did not complete.');
  const answers = played.events.flatMap(({ subtype, stdout }) =>
    subtype === 'hook_response' && stdout?.startsWith('{') ? [JSON.parse(stdout)] : [],
  );
  const specific = answers.map((answer) => answer.hookSpecificOutput ?? {});
  const dispatches = specific.flatMap(({ updatedInput }) => updatedInput ?? []);
  const parts = {
    'protocol and reminders': bytes(specific.map(({ additionalContext }) => additionalContext)),
    briefs: bytes(dispatches.map(({ prompt }) => prompt.replace(QUOTED_FILES, ''))),
    refusals: bytes([
      ...answers.map(({ reason }) => reason),
      ...played.requests.flatMap(({ text }) => text.match(DENIAL) ?? []),
    ]),
    'agent prompts': bytes(
      dispatches.map(({ subagent_type }) => partOf(`agents/${subagent_type.replace('mission:', '')}.md`, BODY)),
    ),
    'the host’s note on the rewritten plan': bytes(played.requests.flatMap(({ text }) => text.match(PLAN_NOTE) ?? [])),
    'command and agent list': bytes([
      partOf('commands/enter-mission.md', BODY),
      ...['worker', 'validator', 'adviser'].map((role) => partOf(`agents/mission-${role}.md`, FRONT)),
    ]),
  };
  const total = Object.values(parts).reduce((sum, size) => sum + size);
  const quoted = bytes(dispatches.flatMap(({ prompt }) => prompt.match(QUOTED_FILES) ?? []));
  const kb = (size: number): string => `${(size / 1000).toFixed(1)} KB`;
  return [
    `dispatch=${dispatch}: ${kb(total)} (limit ${kb(LIMIT)}${total > LIMIT ? ', OVER' : ''}), and ${kb(quoted)} of the project’s own diffs and tests`,
    `  ${Object.entries(parts)
      .map(([name, size]) => `${name} ${kb(size)}`)
      .join(', ')}`,
    `  ${played.requestsOf('main').length} orchestrator requests for ${dispatches.length} dispatches and one refused edit`,
  ];
}

export const run = async (): Promise<string[]> => [
  'Prompt text in the demo’s three-feature mission',
  ...(await measure('engine')),
  ...(await measure('orchestrator')),
];
