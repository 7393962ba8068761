import type { AtGate, Examiner } from './examiner.ts';

export const examineAnswers: Examiner<AtGate> = async () => [];
