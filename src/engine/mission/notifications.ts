export type Notice = { agent: string; lease?: string; status?: string; tokens?: number };

const tag = (text: string, name: string): string | undefined =>
  new RegExp(`<${name}>([^<]{1,200})</${name}>`).exec(text)?.[1];

/** The host sends these through the same event as a person's words. Undefined for anything that a person typed. */
export function noticesIn(prompt: string): Notice[] | undefined {
  if (!/^\s*<(?:task-notification|agent-message|teammate-message|channel|system-reminder)\b/.test(prompt))
    return undefined;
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
