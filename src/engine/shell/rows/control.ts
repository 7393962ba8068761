import type { Call, Rows } from '../call.ts';
import { readOptions } from '../options.ts';
import { emit } from '../scope.ts';

const READ_ONLY = new Set(['status', 'plan', 'explain', 'decisions', 'gate', 'replay', 'calibrate', 'help']);
const SLASH_COMMAND = /^\s*\/(?:mission:)?(?:exit-mission|enter-mission|mission-config\s+\S)/;

function control({ scope }: Call): void {
  emit(scope, { kind: 'hazard', hazard: 'mission-control' });
}

export const CONTROL: Rows = {
  'sudo doas su pkexec': ({ scope }) => emit(scope, { kind: 'hazard', hazard: 'sudo' }),
  'mission claude-mission': (call) => {
    const options = readOptions(call.args);
    const [name, ...rest] = options.operands;
    const looks = name === undefined || READ_ONLY.has(name) || (name === 'config' && rest.length === 0);
    if (!looks && !options.has('help')) control(call);
  },
  // A hook that is started by hand would take a made-up event for the host's word.
  'phase-guard mission-continue mission-stop mission-subagent-stop mission-session-start mission-prompt': control,
  'claude claude-code': (call) => {
    const [noun = '', verb = '', ...names] = readOptions(call.args, 's scope').operands;
    const unplugs =
      /^plugins?$/.test(noun) &&
      /^(?:disable|uninstall|remove|configure|update)$/.test(verb) &&
      (names.length === 0 || names.some((name) => /^mission(?:@|$)/.test(name)));
    if (unplugs || [...call.args, call.stdin].some((text) => SLASH_COMMAND.test(text))) control(call);
  },
};
