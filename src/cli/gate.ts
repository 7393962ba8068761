import { complain, type Run } from './invocation.ts';

export const run: Run = async () => complain(['mission gate is not built yet.']);
