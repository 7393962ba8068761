import { hasMarker, mark } from '../io/markers.ts';
import type { HookCall } from './hook-call.ts';
import type { Reply } from './reply.ts';
import { siteOf } from './session.ts';

export async function onCommand(call: HookCall, name: string, words: string): Promise<Reply | undefined> {
  switch (name) {
    case 'mission:enter-mission':
      return (await import('./enter-command.ts')).onEnter(call, words);
    case 'mission:mission-status':
      return { block: await (await import('./status.ts')).statusOf(siteOf(call)) };
    case 'mission:mission-config': {
      const { splitWords } = await import('../engine/settings/assign.ts');
      const shown = await (await import('./configure.ts')).configure(siteOf(call), splitWords(words));
      return { block: shown.ok ? shown.value : shown.problems.join('\n') };
    }
    case 'mission:exit-mission': {
      const site = siteOf(call);
      const text = await (await import('./exit.ts')).exitMission(site);
      if (hasMarker(call.env, call.session)) mark(site, call.session, true);
      // Unlike a block's reason, this reaches the model with the next prompt, so that it drops its role.
      return { halt: text };
    }
    default:
      return undefined;
  }
}
