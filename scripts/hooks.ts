import { OLDEST_NODE } from '../src/engine/oldest-node.ts';
import { QUIET_TOOLS } from '../src/engine/secrets/withheld.ts';

/** The source of hooks/hooks.json. Claude Code gives a command to `sh`, or to PowerShell on Windows without Git Bash. */
type Script = { sh: string; ps: string };

/** PowerShell reads `<# … #>` as a comment. To `sh` the opener is inside a string, and the closer starts a comment. */
const forBothShells = ({ sh, ps }: Script): string => `echo "\\" <#" >/dev/null; ${sh} #> >$null; ${ps}`;

const marker = (suffix = ''): Script => ({
  sh: `\${HOME:-$USERPROFILE}/.mission/sessions/$CLAUDE_CODE_SESSION_ID${suffix}`,
  ps: `$(if ($env:HOME) { $env:HOME } else { $env:USERPROFILE })/.mission/sessions/$($env:CLAUDE_CODE_SESSION_ID)${suffix}`,
});

const inProject = (path: string): Script => ({
  sh: `$CLAUDE_PROJECT_DIR/.mission/${path}`,
  ps: `$env:CLAUDE_PROJECT_DIR/.mission/${path.replace('$', '$env:')}`,
});

function onlyWith(...files: Script[]): Script {
  return {
    sh: `${files.map(({ sh }) => `[ -e "${sh}" ]`).join(' || ')} || exit 0`,
    ps: `if (!(${files.map(({ ps }) => `[IO.File]::Exists("${ps}")`).join(' -or ')})) { exit 0 }`,
  };
}

const NO_NODE = '!(Get-Command node -ErrorAction Ignore)';
const ON_MISSION = onlyWith(marker(), inProject('sessions/$CLAUDE_CODE_SESSION_ID'));
const NEAR_MISSION = onlyWith(marker(), inProject('journal.jsonl'));
const FOLLOWED_UP = onlyWith(marker('.post'));
const HAS_NODE: Script = { sh: 'command -v node >/dev/null || exit 0', ps: `if (${NO_NODE}) { exit 0 }` };
const UNJUDGED: Script = {
  sh: '[ "$MISSION_JUDGED" = "$CLAUDE_PID:$CLAUDE_CODE_SESSION_ID" ] && exit 0',
  ps: 'if ($env:MISSION_JUDGED -eq "$($env:CLAUDE_PID):$env:CLAUDE_CODE_SESSION_ID") { exit 0 }',
};

/** Every Bash command runs these first. The second is written by `withholdIn` in src/io/host/markers.ts. */
const BEFORE_EACH_COMMAND = [
  `[ ! -e "${marker().sh}" ] || unset JEV_API_KEY TYPESAFE_API_KEY`,
  `[ ! -e "${marker('.withhold').sh}" ] || . "${marker('.withhold').sh}"`,
];

/** Not where the PowerShell tool may be on: it gets other hooks' variables only while every line is a plain assignment. */
const SHELL_SETUP: Script = {
  sh: `[ -z "$CLAUDE_ENV_FILE" ] || [ "$OS" = Windows_NT ] || [ -n "$CLAUDE_CODE_USE_POWERSHELL_TOOL" ] || echo '${BEFORE_EACH_COMMAND.join('; ')}' >> "$CLAUDE_ENV_FILE"`,
  ps: '',
};

const NODE_NOTICE = `'{"systemMessage":"Mission needs Node ${OLDEST_NODE} or newer on PATH, and is off in this session."}'`;
const SAY_NO_NODE: Script = {
  sh: `command -v node >/dev/null || echo ${NODE_NOTICE}`,
  ps: `if (${NO_NODE}) { ${NODE_NOTICE} }`,
};

const run = (name: string): Script => ({
  sh: `exec node "\${CLAUDE_PLUGIN_ROOT}/hooks/${name}.cjs"`,
  ps: `node "$env:CLAUDE_PLUGIN_ROOT/hooks/${name}.cjs"`,
});

function group(matcher: string | undefined, timeout: number, steps: Script[], more: object = {}): object {
  const script = (shell: keyof Script): string => steps.flatMap((step) => step[shell] || []).join('; ');
  const command = forBothShells({ sh: script('sh'), ps: script('ps') });
  return { matcher, hooks: [{ type: 'command', command, timeout, ...more }] };
}

/** For hooks that run checks: checkTimeoutSeconds bounds each check. */
const DAY = 86_400;
const ALL = undefined;
const GUARDED =
  'Write|Edit|NotebookEdit|Bash|Monitor|PowerShell|Agent|Task|SendMessage|Workflow|EnterWorktree|CronCreate|ScheduleWakeup|mcp__.*';
const SCREENED = 'Read|WebFetch';
const allBut = (tools: string): string => `^(?!(${tools})$).*`;

const HOOKS = {
  PreToolUse: [
    group(`^(${GUARDED})$`, DAY, [UNJUDGED, ON_MISSION, run('phase-guard')], { onFailure: 'block' }),
    group(allBut(GUARDED), 60, [UNJUDGED, ON_MISSION, run('mission-reminder')]),
  ],
  SubagentStart: [group(ALL, 60, [ON_MISSION, run('mission-reminder')])],
  PostToolUse: [
    group('^(Agent|Task|TaskStop)$', DAY, [ON_MISSION, run('mission-continue')]),
    ...['Write', 'Edit'].map((tool) =>
      group(tool, DAY, [FOLLOWED_UP, run('mission-continue')], { if: `${tool}(//**/features.json)` }),
    ),
    // Each hook costs every session a shell, so one executable does both jobs for these two.
    group(`^(${SCREENED})$`, DAY, [onlyWith(marker('.post'), marker('.withhold')), run('mission-continue')]),
    group(allBut([...QUIET_TOOLS, SCREENED].join('|')), 60, [
      onlyWith(marker('.withhold'), marker('.formatter')),
      run('mission-reminder'),
    ]),
  ],
  PostToolUseFailure: [group('^(Agent|Task)$', DAY, [ON_MISSION, run('mission-continue')])],
  Stop: [group(ALL, DAY, [NEAR_MISSION, HAS_NODE, run('mission-stop')])],
  StopFailure: [group(ALL, 60, [ON_MISSION, run('mission-stop')])],
  SubagentStop: [group(ALL, DAY, [ON_MISSION, run('mission-subagent-stop')])],
  TaskCompleted: [group(ALL, DAY, [ON_MISSION, run('mission-subagent-stop')])],
  PreCompact: [group(ALL, 120, [ON_MISSION, run('mission-precompact')])],
  SessionStart: [
    group(ALL, 120, [SHELL_SETUP, NEAR_MISSION, HAS_NODE, run('mission-session-start')]),
    group('startup', 10, [SAY_NO_NODE]),
  ],
  UserPromptSubmit: [group(ALL, DAY, [NEAR_MISSION, HAS_NODE, run('mission-prompt')])],
  UserPromptExpansion: [group('^mission:.*', DAY, [HAS_NODE, run('mission-prompt')])],
};

const description =
  'Built from scripts/hooks.ts. Each command is for sh and, after #>, for PowerShell. It first tests whether this session is on a mission, so that other sessions start no Node.';

export const hookFiles = (): Record<string, string> => ({
  'hooks/hooks.json': `${JSON.stringify({ description, modules: ['./module.js'], hooks: HOOKS }, null, 2)}\n`,
});
