import { complain, type Run } from './invocation.ts';

export const run: Run = async () => complain(['mission replay is not built yet.']);
