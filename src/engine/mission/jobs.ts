export const AGENT_ROLES = ['worker', 'validator', 'adviser'] as const;

export type AgentRole = (typeof AGENT_ROLES)[number];

/** How far the features that a dispatch names have come. */
export type Subject = {
  /** There is no plan, or its checks are unusable. */
  needsPlan: boolean;
  anyWaiting: boolean;
  anyFailed: boolean;
  allSettled: boolean;
  /** It names no feature, and every feature of the plan is settled. */
  isWholeMission: boolean;
};

/** `checks/plan.ts` says which commands are in each group. */
export type CheckGroup = 'features' | 'closing' | 'at-risk';

/** What a reply that is accepted brings about. Each role's gate knows only its own values. */
type Completion =
  /** Its feature is ready for a validator. */
  | { role: 'worker'; completes: 'implementation' }
  /**
   * - `features`: a PASS completes its features, and vouches for the project's files;
   * - `files`: a PASS vouches for the files again, with features that were complete already;
   * - `tests`: its features' next worker has tests, whatever the verdict.
   */
  | { role: 'validator'; completes: 'features' | 'files' | 'tests' }
  /**
   * - `advice`: later briefs carry its findings;
   * - `plan`: the mission has a plan, if no orchestrator is there to write one. Otherwise as `advice`.
   */
  | { role: 'adviser'; completes: 'advice' | 'plan' };

export type JobSpec = Completion & {
  /** A dispatch names only a role and features, never a job. It gets the role's first row for which this holds. */
  when: (subject: Subject) => boolean;
  /** What the brief says, besides the features. The role's standing instructions are in `agents/`. */
  brief: string;
  /** What the engine runs when the agent ends. */
  checks: CheckGroup[];
};

const otherwise = (): boolean => true;

const TABLE = {
  build: {
    role: 'worker',
    when: otherwise,
    brief: '',
    checks: ['features', 'at-risk'],
    completes: 'implementation',
  },
  'tests-first': {
    role: 'validator',
    when: ({ anyWaiting }) => anyWaiting,
    brief:
      'This is not finished yet. Write or mend its tests, so that they pass exactly when it is done, and say what you did. Your verdict completes nothing.',
    checks: ['features', 'at-risk'],
    completes: 'tests',
  },
  revalidate: {
    role: 'validator',
    when: ({ allSettled }) => allSettled,
    brief: 'No PASS covers the whole of the work as it is now. Judge whether the goal and these features still hold.',
    checks: ['features', 'closing', 'at-risk'],
    completes: 'files',
  },
  judge: {
    role: 'validator',
    when: otherwise,
    brief: '',
    checks: ['features', 'closing', 'at-risk'],
    completes: 'features',
  },
  plan: {
    role: 'adviser',
    when: ({ needsPlan }) => needsPlan,
    brief:
      'Read the project and propose a plan: features, each with a command that proves it. A feature is the size of one reviewable commit and costs two agents, so a small task is one feature.',
    checks: [],
    completes: 'plan',
  },
  debug: {
    role: 'adviser',
    when: ({ anyFailed }) => anyFailed,
    brief: 'Attempts keep failing. Find the cause, and say what the next worker should do differently.',
    checks: [],
    completes: 'advice',
  },
  design: {
    role: 'adviser',
    when: ({ anyWaiting }) => anyWaiting,
    brief: 'Say how this should be built: the files, the interfaces and the traps.',
    checks: [],
    completes: 'advice',
  },
  summarise: {
    role: 'adviser',
    when: ({ isWholeMission }) => isWholeMission,
    brief: 'Summarise what was built, how it was proved and what remains, for the person who asked.',
    checks: [],
    completes: 'advice',
  },
  review: {
    role: 'adviser',
    when: otherwise,
    brief: 'Review the work so far against the goal. List the faults that matter, with file and line.',
    checks: [],
    completes: 'advice',
  },
} satisfies Record<string, JobSpec>;

export type Job = keyof typeof TABLE;

/** Every job that an agent can be given. The journal stores their names, so one is never renamed without an upgrade. */
export const JOBS: Record<Job, JobSpec> = TABLE;

export const JOB_NAMES = Object.keys(JOBS) as [Job, ...Job[]];

export function jobFor(role: AgentRole, subject: Subject): Job {
  const job = JOB_NAMES.find((name) => JOBS[name].role === role && JOBS[name].when(subject));
  if (!job) throw new Error(`No job of the ${role} fits this dispatch.`);
  return job;
}

/** A validator with such a job gives no verdict that counts. */
export const onlyWritesTests = (job: Job): boolean => JOBS[job].completes === 'tests';
