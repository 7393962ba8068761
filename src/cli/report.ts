import { complain, type Run } from './invocation.ts';

export const run: Run = async () => complain(['mission report is not built yet.']);
