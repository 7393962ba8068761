import type { AtGate, Examiner, Work } from './examiner.ts';

export const examineYardstick: Examiner<AtGate> = async () => [];

export const examineFinalYardstick: Examiner<Work> = async () => [];
