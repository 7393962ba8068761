import { complain, type Run } from './invocation.ts';

export const run: Run = async () => complain(['mission run is not built yet.']);
