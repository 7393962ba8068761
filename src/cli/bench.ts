import { complain, type Run } from './invocation.ts';

export const run: Run = async () => complain(['mission bench is not built yet.']);
