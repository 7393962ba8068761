export type Notice = { agent: string; lease?: string; status?: string; tokens?: number };

const tag = (text: string, name: string): string | undefined =>
  new RegExp(`<${name}>([^<]{1,200})</${name}>`).exec(text)?.[1];

const HOST_TAG =
  /^\s*<(?:task-notification|(?:agent|teammate|cross-session|non-user)-message|channel|system-reminder)\b/;
const LIMIT_IS_OVER = /^Your claude\.ai usage (?:limit has reset|is available again)\b/;
const RELAYED = /^(?:The \S{1,100} plugin|Another Claude session) sent a message\b/;

/** The host goes on by itself with this prompt once a usage limit is over. */
export const saysLimitIsOver = (prompt: string): boolean => LIMIT_IS_OVER.test(prompt);

/** What the module wakes the orchestrator with, once it has recorded the answer itself. */
export const BUTTON_NOTICE = '[MISSION] The person answered with a button.';

export const WAKE_NOTICE = '[MISSION] The engine needs the orchestrator.';

/** Starts a turn that the module answers itself. */
export const QUIET_NOTICE = '[MISSION] The engine has news for the person.';

/** The host sends these through the same event as a person's words. Undefined for anything that a person typed. */
export function noticesIn(prompt: string): Notice[] | undefined {
  if (prompt === BUTTON_NOTICE || prompt === WAKE_NOTICE) return [];
  if (![HOST_TAG, LIMIT_IS_OVER, RELAYED].some((opening) => opening.test(prompt))) return undefined;
  const messages = [...prompt.matchAll(/<agent-message from="([^"]{1,200})"/g)].map(([, agent = '']) => ({ agent }));
  const tasks = prompt
    .split('<task-notification>')
    .slice(1)
    .map((part) => ({
      agent: tag(part, 'task-id') ?? '',
      lease: tag(part, 'tool-use-id'),
      status: tag(part, 'status'),
      tokens: Number(tag(part.slice(part.lastIndexOf('<usage>')), 'subagent_tokens')) || undefined,
    }));
  return [...messages, ...tasks];
}

type Line = { subtype?: string; prompt?: unknown; message?: { content?: { name?: string; input?: Line }[] } };

/** Whether the transcript shows this prompt being scheduled, or fired before. A scheduled prompt can say anything. */
export function wasScheduled(lines: string[], prompt: string): boolean {
  return lines.some((text) => {
    try {
      const line: Line = text.includes('"prompt":') ? JSON.parse(text) : {};
      if (line.subtype === 'scheduled_task_fire') return line.prompt === prompt;
      return line.message?.content?.some(
        ({ name, input }) => (name === 'CronCreate' || name === 'ScheduleWakeup') && input?.prompt === prompt,
      );
    } catch {
      return false;
    }
  });
}
