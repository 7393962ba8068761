import type { CheckResult, ShellRun } from '../engine/checks/check-result.ts';
import type { Parsed } from '../engine/document/parsed.ts';
import type { Uncommitted } from '../engine/guard/context.ts';
import type { Member, ProcessRow, ProcessWithCommand } from '../engine/host/process-family.ts';
import type { ToolCall, ToolUse } from '../engine/host/transcript.ts';
import type { JevReply } from '../engine/jev/answers.ts';
import type { Event } from '../engine/journal/events.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import type { ReadPlan } from '../engine/plan/read.ts';
import type { Failed } from '../engine/proof/fresh/clean-copy.ts';
import type { DatedFile, LeavesOut } from '../engine/proof/fresh/ignored-files.ts';
import type { Proved } from '../engine/proof/trial/verdicts.ts';
import type { Resolved } from '../engine/settings/resolve.ts';
import type { Settings, SettingsLayer } from '../engine/settings/settings.ts';
import type { FormatterRun, Rewrite } from '../engine/workspace/formatting.ts';
import type { WorkNote } from '../engine/workspace/lost-work.ts';
import type { JevRequest } from '../io/jev/client.ts';
import type { Trees } from '../io/workspace/snapshots.ts';

/**
 * All that a use case may ask of the world. `real-ports.ts` gives them for a project on disk, and the property tests
 * give their own in memory.
 */
export type Ports = {
  now(): number;
  journal: Journal;
  workspace: WorkspacePort;
  /** Rejects if the mission is stopped meanwhile. */
  runCheck(command: string, options: CheckOptions): Promise<ShellRun>;
  /** Those of these programs that a check would not find. */
  missingPrograms(names: string[]): Promise<string[]>;
  /** Runs `action` while no other process holds the lock of that name. */
  withLock<T>(name: 'checks' | 'uncommitted', action: () => Promise<T>): Promise<T>;
  approvals: {
    isApproved(sandbox?: boolean): (command: string) => boolean;
    approve(commands: string[], sandbox?: boolean): void;
  };
  settings: {
    /** Those that the mission runs on. */
    of(m: Mission): Settings;
    /** What the settings files say now. */
    current(own: SettingsLayer): Parsed<Resolved>;
    commandLine(): Parsed<SettingsLayer>;
  };
  secrets: { all(): string[]; remember(secrets: string[]): void };
  jev: { hasKey: boolean; ask(request: Omit<JevRequest, 'key'>): Promise<JevReply> };
  /** The Claude Code session that this process serves. */
  host: {
    /** A person sits at a terminal. */
    attended: boolean;
    /** It runs in `bypassPermissions`, which approves every check. */
    bypass: boolean;
    isSandboxed(session: string): boolean;
    transcriptTail(path: string | undefined): string[];
    /** From the whole transcript. Gives undefined if that cannot be read. */
    toolUses(path: string | undefined): ToolUse[] | undefined;
    toolCalls(path: string | undefined): ToolCall[] | undefined;
  };
  processes: {
    startedBy(session: string): Promise<ProcessWithCommand[]>;
    living(): Promise<ProcessRow[]>;
    kill(pid: number): Promise<void>;
  };
  notes: Notes;
  readPlan(text: string): Promise<Parsed<ReadPlan>>;
  writeReport(): Promise<unknown>;
};

export type CheckOptions = { folder: string; env?: Record<string, string>; timeoutMs: number; mission: string };

/** A folder outside the project in which checks can run. Nothing that they do there reaches the project. */
export type ScratchCopy = {
  folder: string;
  /** What a check needs in its environment, to test the copy and not the project. */
  env: Record<string, string>;
  /**
   * Makes the files those of `tree`, and then, in order, each layer's paths those of the layer's tree.
   * `texts` come last, and a null there removes the file.
   */
  fill(tree: string, layers: { tree: string; paths: string[] }[], texts?: Record<string, string | null>): Promise<void>;
};

export type Committed<T> = { m: Mission; result: T; events: Event[] };

/** Applies its events to `m`. `edits` follow from changes to the files in `.mission/`, and are not applied yet. */
export type Transaction<T> = (m: Mission, at: number, edits: Event[]) => { events: Event[]; result: T };

export type AppendOptions = { byPerson?: boolean; patienceMs?: number };

/** `read` and `append` reject when there is no sound journal. */
export type Journal = {
  read(): Promise<Mission>;
  /** The baseline's results with their tests' names, which the state leaves out. */
  baselineResults(m: Mission): Promise<CheckResult[]>;
  /** Appends the transaction's events as one line, under a lock. It runs again if the lock was lost. */
  append<T>(transaction: Transaction<T>, options: AppendOptions): Promise<Committed<T>>;
};

/** The project's files. Folders that are given back are relative to the project. */
export type WorkspacePort = Pick<Trees, 'snapshot' | 'changes' | 'patch'> & {
  folder: string;
  branch(): Promise<string | undefined>;
  /** Changes whenever the file is written, even with the same content. */
  stampOf(path: string): string;
  /** Whether `.mission/` holds a file at this path, and no link to one elsewhere. */
  hasRecord(path: string): boolean;
  uncommitted(): Promise<Uncommitted[]>;
  committedText(path: string): Promise<string>;
  /** Every path in a snapshot. */
  pathsIn(tree: string): Promise<string[]>;
  /** The text files of a snapshot that have this as a whole word. Undefined if git could not search. */
  pathsWith(tree: string, word: string): Promise<string[] | undefined>;
  /** Gives undefined if no copy can be made or filled. The copy is deleted afterwards. */
  inCopy<T>(action: (copy: ScratchCopy) => Promise<T>, leavesOut?: LeavesOut): Promise<T | undefined>;
  /** What git ignores. A folder that is ignored whole is one entry, which ends in a slash. */
  ignoredPaths(): Promise<string[]>;
  /** The files that these entries stand for, less those in dependency folders, caches and environments. */
  filesAt(paths: string[]): Promise<DatedFile[]>;
  textIn(tree: string, path: string): Promise<string>;
  /** Many files, for two git processes. An absent one is undefined; a binary or large one, a zero byte and its id. */
  textsAt(files: { tree: string; path: string }[]): Promise<(string | undefined)[]>;
  /** Whether this stands in a snapshot for a file with a secret. */
  isStandIn(blob: string): Promise<boolean>;
  /** Puts files back as they were in `tree`. What was there is in `kept`; `left` could not be put back. */
  restore(tree: string, paths: string[]): Promise<{ kept: string; left: string[] }>;
  /** Writes a file in `.mission/`, and gives its path. */
  keepText(name: string, text: string): string;
  /** Copies files out of snapshots, into the folder that it gives. */
  keepCopies(files: { tree: string; path: string }[]): Promise<string>;
};

export type Note<T> = { read(): T | undefined; write(value: T): void };

export type ProcessNote = {
  /** What ran before the present agents began. Absent once they have been cleared up after. */
  before?: Member[];
  /** Leftovers that were named and not ended. */
  named: (Member & { text: string })[];
};

/** What one hook leaves for the next. A mission goes on without any of it. */
export type Notes = {
  banner(key: string): Note<string>;
  /** For an agent that is compacted. */
  brief(lease: string): Note<string>;
  processes: Note<ProcessNote>;
  work: Note<WorkNote>;
  /** An agent's command with a formatter in it, until what that changed is accounted for. */
  formatterRun(lease: string): Note<FormatterRun | null>;
  rewrites: Note<Rewrite[]>;
  /** The latest proofs, by feature and tree: a validator that is sent back may reply again on the same files. */
  proofs: Note<[string, Proved][]>;
  /** What failed in the latest copies that lacked ignored files, by all that went into each. */
  copies: Note<[string, Failed | null][]>;
  /** The last branch that an agent set out to start. Finding the project on it is no switch by the person. */
  agentBranch: Note<string>;
};
