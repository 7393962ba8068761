import type { Layout } from '../../ecosystems/layout.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Pinned, SettingsLayer } from '../../settings/settings.ts';
import { union } from '../../union.ts';
import type { Job } from '../jobs.ts';
import { JOBS } from '../jobs.ts';
import type { Agents } from './agents.ts';
import type { Baseline } from './baseline.ts';
import type { Checks } from './checks.ts';
import type { Contract } from './contract.ts';
import type { Conversation } from './conversation.ts';
import type { Dispatching } from './dispatching.ts';
import type { Feature } from './feature.ts';
import type { Findings } from './findings.ts';
import type { Gaps } from './gaps.ts';
import type { Gates } from './gates.ts';
import type { JevState } from './jev.ts';
import type { Lifecycle } from './lifecycle.ts';
import { isComplete, modeOf } from './lifecycle.ts';
import type { Planning } from './planning.ts';
import type { Spending } from './spending.ts';
import type { Workspace } from './workspace.ts';

/** All that the journal's events add up to. Each part has a file here, with its type and its reducer. */
export type Mission = {
  id: string;
  task: string;
  settings: Pinned;
  /** The layer of settings from its plan file and command line. */
  ownSettings: SettingsLayer;
  lifecycle: Lifecycle;
  contract: Contract;
  planning: Planning;
  features: Feature[];
  agents: Agents;
  dispatching: Dispatching;
  workspace: Workspace;
  baseline: Baseline;
  checks: Checks;
  findings: Findings;
  gaps: Gaps;
  conversation: Conversation;
  spending: Spending;
  gates: Gates;
  jev: JevState;
};

export const roundOf = (m: Mission): number => Math.max(1, m.findings.reports.length + (isComplete(m) ? 0 : 1));

export const hasPlan = (m: Mission): boolean => m.planning.plan !== undefined;

/** The checks of the whole mission, as against those of one feature. */
export const wideChecks = ({ planning: { plan, suites } }: Mission): string[] =>
  union(plan?.checks ?? [], suites?.added ?? []);

export function planOf({ planning: { plan }, features }: Mission): Plan | undefined {
  return plan && { ...plan, features: features.map((feature) => feature.spec) };
}

/** Whether this job's reply is taken as the plan. */
export const makesPlan = (m: Mission, job: Job): boolean => JOBS[job].completes === 'plan' && modeOf(m) === 'direct';

export const layoutOf = ({ settings, workspace }: Mission): Layout => ({
  testGlobs: settings.testGlobs,
  survey: workspace.surveyed?.survey,
});
