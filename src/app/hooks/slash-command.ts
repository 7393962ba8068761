import { hasMarker, mark } from '../../io/host/markers.ts';
import type { Reply } from '../reply.ts';
import { projectOf } from '../session/find-project.ts';
import type { HookCall } from './hook-call.ts';

export async function onCommand(call: HookCall, name: string, words: string): Promise<Reply | undefined> {
  switch (name) {
    case 'mission:enter-mission':
      return (await import('../commands/enter.ts')).onEnter(call, words);
    case 'mission:mission-status':
      return { block: await (await import('../commands/status.ts')).showStatus(projectOf(call)) };
    case 'mission:mission-config': {
      const { splitWords } = await import('../../engine/settings/assign.ts');
      const shown = await (await import('../commands/configure.ts')).configure(projectOf(call), splitWords(words));
      return { block: shown.ok ? shown.value : shown.problems.join('\n') };
    }
    case 'mission:exit-mission': {
      const project = projectOf(call);
      const text = await (await import('../commands/exit.ts')).exitMission(project);
      if (hasMarker(call.env, call.session)) mark(project, call.session, true);
      // Unlike a block's reason, this reaches the model with the next prompt, so that it drops its role.
      return { halt: text };
    }
    default:
      return undefined;
  }
}
