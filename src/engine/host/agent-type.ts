import type { AgentRole } from '../mission/jobs.ts';

export const agentType = (role: AgentRole): string => `mission:mission-${role}`;

export function roleOfType(type: string | undefined): AgentRole | undefined {
  return /^(?:mission:)?mission-(worker|validator|adviser)$/.exec(type ?? '')?.[1] as AgentRole | undefined;
}
