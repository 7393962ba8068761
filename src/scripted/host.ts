import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export type Env = Record<string, string | undefined>;

export type HostOptions = {
  binary: string;
  cwd: string;
  /** A throw-away folder: the host keeps its settings and transcripts there. */
  home: string;
  plugins?: string[];
  permissionMode?: string;
  /** A session id, or true for the latest session in `cwd`. */
  resume?: string | boolean;
  args?: string[];
  env?: Env;
};

export const DUMMY_KEY = 'scripted';
const ALLOWED_TOOLS = 'Bash,Read,Write,Edit,Agent,Skill,NotebookEdit';

/** The Claude Code that npm installed in the checkout at `root`. */
export function installedClaude(root: string): string {
  const name = process.platform === 'win32' ? 'claude.exe' : 'claude';
  const binary = join(root, `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}`, name);
  if (!existsSync(binary)) throw new Error(`Claude Code is not at ${binary}. Run \`npm ci\` in ${root}.`);
  return binary;
}

/** Only PATH is inherited, so none of the caller's credentials or settings reaches the child. */
export const bareEnv = (home: string): Env => ({
  PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
  HOME: home,
});

export const hostEnv = (modelUrl: string, home: string, extra: Env = {}): Env => ({
  ...bareEnv(home),
  ANTHROPIC_BASE_URL: modelUrl,
  ANTHROPIC_API_KEY: DUMMY_KEY,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  // A retry would use up the actor's next line, and hide the scripted error.
  CLAUDE_CODE_MAX_RETRIES: '0',
  CLAUDE_CODE_TMPDIR: join(home, 'tmp'),
  DISABLE_AUTOUPDATER: '1',
  npm_config_update_notifier: 'false',
  ...extra,
});

/** With no `permissionMode`, the usual tools run unasked. With one, nothing is allowed beyond what that mode allows. */
export function hostArgs({ plugins = [], permissionMode, resume, args = [] }: HostOptions): string[] {
  const resuming = typeof resume === 'string' ? ['--resume', resume] : ['--continue'];
  return [
    ...plugins.flatMap((plugin) => ['--plugin-dir', plugin]),
    ...(permissionMode ? [] : ['--allowedTools', ALLOWED_TOOLS]),
    ...['--permission-mode', permissionMode ?? 'acceptEdits'],
    ...(resume ? resuming : []),
    ...args,
  ];
}
