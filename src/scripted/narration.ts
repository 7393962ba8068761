import { type HostEvent, systemMessageIn } from './events.ts';
import type { Exchange } from './model.ts';
import type { Reply, ToolCall } from './replies.ts';

const ENGINE_LINE = /(?:^|hook [\w ]+: )(\[MISSION(?! BRIEF).*)/gm;
const SENT_BACK = /(?:Stop hook feedback|SubagentStop hook [\w ]+):\s*([\s\S]*?)(?:<\/system-reminder>|$)/;
const MAX_FEEDBACK_LINES = 24;

const spoken = (speaker: string, lines: string[]): string[] =>
  lines.map((line, index) => `${(index === 0 ? speaker : '').padEnd(20)} ${line}`.trimEnd());

function engineLines({ text, agentId }: Exchange): string[] {
  const feedback = agentId && text.match(SENT_BACK)?.[1]?.trim().split('\n');
  if (!feedback) return [...new Set([...text.matchAll(ENGINE_LINE)].map(([, line = '']) => line))];
  return feedback.length > MAX_FEEDBACK_LINES ? [...feedback.slice(0, MAX_FEEDBACK_LINES), '…'] : feedback;
}

const callLine = ({ name, input }: ToolCall): string =>
  `${name}(${input.file_path ?? input.command ?? input.description ?? ''})`;

const replyLines = (reply?: Reply): string[] =>
  reply?.kind === 'message' ? [...(reply.text ? [reply.text] : []), ...reply.calls.map(callLine)] : [];

/** What the plugin told an actor, and what the actor did next. */
export function exchangeLines(exchange: Exchange): string[] {
  const speaker = exchange.agentId ? `${exchange.actor} ${exchange.features.join(', ')}` : 'orchestrator';
  return [...spoken('  Mission', engineLines(exchange)), ...spoken(speaker, replyLines(exchange.reply))];
}

/** What the plugin showed to the person. */
export const eventLines = (event: HostEvent): string[] =>
  spoken('  Mission, to you', systemMessageIn(event)?.split('\n') ?? []);
