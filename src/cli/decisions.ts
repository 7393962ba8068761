import { complain, type Run } from './invocation.ts';

export const run: Run = async () => complain(['mission decisions is not built yet.']);
