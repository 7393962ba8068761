/** The mission was exited, or its run halted, while a check ran. */
export class MissionStopped extends Error {}
