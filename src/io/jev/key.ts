export function jevKey(env: Record<string, string | undefined>): string | undefined {
  return [env.CLAUDE_PLUGIN_OPTION_JEV_API_KEY, env.JEV_API_KEY, env.TYPESAFE_API_KEY]
    .map((key) => key?.trim())
    .find(Boolean);
}
