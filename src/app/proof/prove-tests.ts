import type { AtGate, Examiner } from './examiner.ts';

export const proveTests: Examiner<AtGate> = async () => [];
