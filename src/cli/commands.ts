import type { Subcommand } from './invocation.ts';

export type Command = {
  usage: string;
  about: string;
  /** Each option as it is typed, with `<value>` if it takes one, and what it does. */
  options?: Record<string, string>;
  maxWords: number;
  load: () => Promise<{ run: Subcommand }>;
};

const JSON_OPTION = { '--json': 'Print JSON.' };

export const COMMANDS: Record<string, Command> = {
  status: {
    usage: '',
    about: 'Show where the mission stands.',
    options: { ...JSON_OPTION, '--watch': 'Keep the view up to date until the mission ends.' },
    maxWords: 0,
    load: () => import('./status.ts'),
  },
  config: {
    usage: '[key=value … | reset]',
    about: 'Show the settings and where each comes from, or change them.',
    maxWords: Infinity,
    load: () => import('./config.ts'),
  },
  exit: { usage: '', about: 'Stop the mission now. Everything is kept.', maxWords: 0, load: () => import('./exit.ts') },
  answer: {
    usage: '[<text>]',
    about: 'Answer the mission’s open question.',
    options: { '--yes': 'Approve. Any text goes with it as a note.' },
    maxWords: Infinity,
    load: () => import('./answer.ts'),
  },
  run: {
    usage: '["<task>"] [key=value …] [-- <flags for claude>]',
    about:
      'Start or resume a mission, unattended. Exits 0 complete, 2 limit, 3 configuration, 4 waiting for you, 5 complete with something unproven.',
    options: {
      '--plan <file>': 'Start from a plan file.',
      '--direct': 'Launch the agents with no orchestrator.',
      '--dry-run': 'Say what would happen; change and launch nothing.',
      '--json': 'Print progress as JSON lines.',
    },
    maxWords: Infinity,
    load: () => import('./run.ts'),
  },
  plan: {
    usage: '<file>',
    about: 'Check a plan and draw its graph. Exits 3 if it has faults.',
    options: { '--mermaid': 'Draw it in Mermaid.' },
    maxWords: 1,
    load: () => import('./plan.ts'),
  },
  explain: {
    usage: "'<command>'",
    about: 'Show what the guard says to a shell command, and by which rule.',
    options: { '--role <role>': 'orchestrator, worker (the default), validator or other.' },
    maxWords: 1,
    load: () => import('./explain.ts'),
  },
  decisions: {
    usage: '[id]',
    about: 'List each gate’s decision, with Jev’s answers and the rule that decided.',
    options: JSON_OPTION,
    maxWords: 1,
    load: () => import('./decisions.ts'),
  },
  gate: {
    usage: '[id]',
    about: 'Say what stands between now and completion.',
    maxWords: 1,
    load: () => import('./gate.ts'),
  },
  replay: {
    usage: '[id] [key=value …]',
    about: 'Derive every decision again from the record, with no network. Exits 0 when all agree.',
    maxWords: Infinity,
    load: () => import('./replay.ts'),
  },
  calibrate: {
    usage: '[id]',
    about: 'Compare Jev’s answers with what later checks and verdicts showed.',
    maxWords: 1,
    load: () => import('./calibrate.ts'),
  },
  report: {
    usage: '[id]',
    about: 'Write the mission’s report as one HTML file.',
    maxWords: 1,
    load: () => import('./report.ts'),
  },
  bench: {
    usage: '<suite.json> [-- <flags for claude>]',
    about: 'Compare plain Claude Code, a mission and a direct mission on your own tasks.',
    options: { '--init': 'Write an example suite.', ...JSON_OPTION },
    maxWords: 1,
    load: () => import('./bench.ts'),
  },
  doctor: {
    usage: '',
    about: 'Check the installation, then rehearse a short mission with a scripted model.',
    options: { '--live': 'Also make one call to Jev.' },
    maxWords: 0,
    load: () => import('./doctor.ts'),
  },
};
