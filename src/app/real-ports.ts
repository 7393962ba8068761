import { mkdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ShellRun } from '../engine/checks/check-result.ts';
import { ASSISTANT_MARK, TOOL_MARKS, toolCallsIn, toolUsesIn } from '../engine/host/transcript.ts';
import { withLock } from '../io/files/lock.ts';
import { stampOf, writeScratch } from '../io/files/scratch-file.ts';
import type { AgentShell } from '../io/host/agent-shell.ts';
import { isSandboxed } from '../io/host/sandbox.ts';
import { linesWith, tailOf } from '../io/host/transcript.ts';
import { jevKey } from '../io/jev/key.ts';
import { hideFromTools } from '../io/journal/hide-from-tools.ts';
import { switchedOff } from '../io/journal/off-switch.ts';
import { keptFolder } from '../io/journal/own-folder.ts';
import { writeOnce } from '../io/journal/view-files.ts';
import type { Project } from '../io/project.ts';
import { remember, secretsOf } from '../io/secrets/secrets.ts';
import { approvals, approve } from '../io/settings/approvals.ts';
import { MissionStopped } from './mission/stopped.ts';
import type { Ports, WorkspacePort } from './ports.ts';
import { append } from './store/append.ts';
import { notesOf } from './store/notes.ts';
import { readMission } from './store/open.ts';
import { commandLine, currentSettings, settingsOf } from './store/settings.ts';

const TRANSCRIPT_TAIL_BYTES = 256 * 1024;

/** What only some hooks need is loaded when it is first used. */
export function portsOf(project: Project): Ports {
  const key = jevKey(project.env);
  const shells = () => import('../io/host/agent-shell.ts');
  // Asked once for a use case's checks, and no longer kept, since an agent may make the venv that the set-up looks for.
  let asked: Promise<AgentShell> | undefined;
  const agentShell = () => (asked ??= shells().then(({ agentShellOf }) => agentShellOf(project)));
  return {
    now: () => Date.now(),
    journal: {
      read: () => readMission(project),
      baselineResults: async (m) => (await import('./store/baseline-results.ts')).baselineResults(project, m),
      append: (transaction, options) => append(project, transaction, options),
    },
    workspace: workspaceOf(project),
    runCheck: async (command, options) => runCheck(project, await agentShell(), command, options),
    missingPrograms: async (names) => (await shells()).missingPrograms(await agentShell(), project.root, names),
    withLock(name, action) {
      mkdirSync(project.store, { recursive: true, mode: 0o700 });
      return withLock(join(project.store, `${name}.lock`), Infinity, action);
    },
    approvals: {
      isApproved: (sandbox) => approvals(project, sandbox),
      approve: (commands, sandbox) => approve(project, commands, sandbox),
    },
    settings: {
      of: (m) => settingsOf(project, m),
      current: (own) => currentSettings(project, own),
      commandLine: () => commandLine(project),
    },
    secrets: { all: () => secretsOf(project), remember: (secrets) => remember(project, secrets) },
    jev: {
      hasKey: !!key,
      ask: async (request) => (await import('../io/jev/client.ts')).askJev({ ...request, key: key ?? '' }),
    },
    host: {
      attended: project.env.CLAUDE_CODE_SESSION_ATTENDED === '1',
      bypass: !!project.bypass,
      isSandboxed: (session) => isSandboxed(project, session),
      transcriptTail: (path) => tailOf(path, TRANSCRIPT_TAIL_BYTES).lines,
      toolUses: (path) => unlessUnreadable(() => toolUsesIn(linesWith(path, 0, [ASSISTANT_MARK]).lines)),
      toolCalls: (path) => unlessUnreadable(() => toolCallsIn(linesWith(path, 0, TOOL_MARKS).lines)),
    },
    processes: {
      startedBy: async (session) => (await import('../io/process/session-processes.ts')).shellProcesses(session),
      living: async () => (await import('../io/process/tree.ts')).processTable(),
      kill: async (pid) => (await import('../io/process/tree.ts')).killTree(pid),
    },
    notes: notesOf(project),
    readPlan: async (text) => (await import('./store/read-plan.ts')).planFromText(project, text),
    writeReport: async () => (await import('./store/report.ts')).writeReport(project),
  };
}

/** For paths that an agent or the host gave, where any refusal by the file system means the same. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code) return undefined;
    throw error;
  }
}

const isRealFile = (path: string): boolean => realpathSync(path) === path && statSync(path).isFile();

function workspaceOf(project: Project): WorkspacePort {
  const { root, store, dir } = project;
  const trees = async () => (await import('../io/workspace/snapshots.ts')).treesOf(root, store);
  const versions = () => import('../io/workspace/old-versions.ts');
  return {
    folder: root,
    snapshot: async () => (await trees()).snapshot(),
    changes: async (from, to) => (await trees()).changes(from, to),
    patch: async (...given) => (await trees()).patch(...given),
    branch: async () => (await import('../io/git/branch.ts')).currentBranch(root),
    stampOf: (path) => stampOf(join(root, path)),
    hasRecord: (path) => unlessUnreadable(() => isRealFile(join(realpathSync(dir), path))) ?? false,
    uncommitted: async () => (await import('../io/workspace/disk.ts')).realDisk(root).uncommitted(),
    committedText: async (path) => (await versions()).committedText(project, path),
    pathsIn: async (tree) => (await versions()).snapshotPaths(project, tree),
    pathsWith: async (tree, word) => (await versions()).snapshotPathsWith(project, tree, word),
    inCopy: async (action, leavesOut) =>
      (await import('../io/copy/in-copy.ts')).inCopy(project, action, undefined, leavesOut),
    ignoredPaths: async () => (await import('../io/workspace/ignored.ts')).ignoredPaths(project),
    filesAt: async (paths) => (await import('../io/workspace/ignored.ts')).filesAt(root, paths),
    textIn: async (tree, path) => (await versions()).snapshotText(project, tree, path),
    textsAt: async (files) => (await versions()).snapshotTexts(project, files),
    isStandIn: async (blob) => (await versions()).isStandIn(project, blob),
    async restore(tree, paths) {
      const kept = keptFolder(project);
      return { kept: join('.mission', kept), left: await (await trees()).restore(tree, paths, join(dir, kept)) };
    },
    keepText(name, text) {
      writeOnce(project, name, text);
      return `.mission/${name}`;
    },
    async keepCopies(files) {
      const kept = keptFolder(project);
      for (const { tree, path } of files)
        await (await versions()).copyFromSnapshot(project, tree, path, join(dir, kept));
      return join('.mission', kept);
    },
  };
}

/** Touched while a check runs, so that a watchdog can tell a slow check from a hang. */
export const heartbeatPath = (project: Project): string => join(project.store, 'heartbeat');

async function runCheck(
  project: Project,
  agent: AgentShell,
  command: string,
  { folder, env: added, timeoutMs, mission }: Parameters<Ports['runCheck']>[1],
): Promise<ShellRun> {
  const { runCheckCommand } = await import('../io/process/check.ts');
  const { relocatedEnv } = await import('../io/copy/relocate.ts');
  const { shellFor } = await import('../io/host/agent-shell.ts');
  const env = relocatedEnv(agent.env, { root: project.root, folder }, added);
  const shell = await shellFor(agent, command, folder, env);
  hideFromTools(project);
  const exited = new AbortController();
  const onAlive = (): void => {
    writeScratch(heartbeatPath(project), Date.now());
    if (switchedOff(project)?.id === mission) exited.abort();
  };
  // A long series of short checks would otherwise give no sign of life, and never look at the switch.
  onAlive();
  const signal = AbortSignal.any([exited.signal, ...(project.signal ? [project.signal] : [])]);
  const run = await runCheckCommand(command, { cwd: folder, timeoutMs, env, shell, onAlive, signal });
  if (signal.aborted) throw new MissionStopped('The mission was stopped while a check ran.');
  return run;
}
