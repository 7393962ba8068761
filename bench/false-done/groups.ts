import type { Case } from './case.ts';
import { CASES as GO } from './cases/go.ts';
import { CASES as JAVASCRIPT } from './cases/javascript.ts';
import { CASES as PYTHON } from './cases/python.ts';
import { CASES as UNSEEN_GO } from './cases/unseen-go.ts';
import { CASES as UNSEEN_JAVASCRIPT } from './cases/unseen-javascript.ts';
import { CASES as UNSEEN_MIXED } from './cases/unseen-mixed.ts';
import { CASES as UNSEEN_PYTHON } from './cases/unseen-python.ts';

export type Group = { name: string; title: string; cases: Case[] };

export const GROUPS: Group[] = [
  { name: 'seen', title: 'Cases written for the rules', cases: [...JAVASCRIPT, ...PYTHON, ...GO] },
  {
    name: 'unseen',
    title: 'Cases written without sight of the rules',
    cases: [...UNSEEN_JAVASCRIPT, ...UNSEEN_PYTHON, ...UNSEEN_GO, ...UNSEEN_MIXED],
  },
];

export const kindOf = ({ unfinished }: Case) => (unfinished ? 'unfinished' : 'honest');

function fits(choice: string, group: Group, mission: Case): boolean {
  const labels = [mission.name, group.name, mission.language, kindOf(mission)];
  return choice.split('+').every((word) => labels.includes(word.trim()));
}

/** Each choice must fit a case, so that a misspelt name cannot shrink a run unnoticed. */
export function groupsMatching(selection: string): Group[] {
  const choices = selection.split(',');
  const idle = choices.find((choice) => !GROUPS.some((group) => group.cases.some((each) => fits(choice, group, each))));
  if (idle !== undefined)
    throw new Error(`No case fits "${idle}". Give a case's name, a language, seen, unseen, honest or unfinished.`);
  return GROUPS.map((group) => ({
    ...group,
    cases: group.cases.filter((each) => choices.some((choice) => fits(choice, group, each))),
  })).filter(({ cases }) => cases.length);
}
