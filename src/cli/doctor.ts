import { complain, type Run } from './invocation.ts';

export const run: Run = async () => complain(['mission doctor is not built yet.']);
