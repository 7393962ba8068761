import { complain, type Run } from './invocation.ts';

export const run: Run = async () => complain(['mission calibrate is not built yet.']);
