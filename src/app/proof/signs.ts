import type { AtGate, Examiner, Work } from './examiner.ts';

export const examineSigns: Examiner<AtGate> = async () => [];

export const examineFinalSigns: Examiner<Work> = async () => [];
