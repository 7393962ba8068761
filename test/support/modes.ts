/** The two ways that a tool call is judged. The host has no switch for mods, so Mission's own stands in for it. */
export const MODES: { name: string; env: Record<string, string> }[] = [
  { name: 'mods on', env: {} },
  { name: 'mods off', env: { MISSION_MODS: 'off' } },
];
