import { oneLine } from '../wording.ts';
import type { Failure, Tally } from './tally.ts';

const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 60_000;
const ACCOUNT_STATUSES = [401, 402, 403, 404];
const PASSING_ERRORS = ['rate_limit', 'server_error'];
const CLOUD_ERROR = 'cloud_credential_error';
const ACCOUNT_ERRORS = [
  ...['authentication_failed', 'no_credential', 'oauth_org_not_allowed', 'verification_required', CLOUD_ERROR],
  ...['billing_error', 'account_on_hold', 'model_not_found'],
];

/** How one launch of the host ended. */
export type HostEnding = {
  kind:
    | 'ended'
    /** The service may do better later. */
    | 'transient'
    /** The account is out of use until a known time. */
    | 'limited'
    /** Every launch would fail in the same way. */
    | 'fatal'
    /** The session is missing, or the service refuses its history. */
    | 'spoilt'
    | 'out-of-money';
  text: string;
};

function accountTrouble(said: string, error: string | undefined): HostEnding {
  const login = error === CLOUD_ERROR ? 'the cloud provider’s login' : 'Claude Code’s login or ANTHROPIC_API_KEY';
  return { kind: 'fatal', text: `${said}\nCheck ${login}, its credit and the model.` };
}

export function endingOf(
  { started, result, failure }: Tally,
  { code, signal, stderr }: { code: number | null; signal: string | null; stderr: string },
): HostEnding {
  const said = oneLine(result?.errors?.join(' ') || result?.result || stderr, 400);
  if (signal) return { kind: 'ended', text: `Claude Code was killed (${signal}).` };
  if (result?.startup_failure_reason === 'resume_target_not_found') return { kind: 'spoilt', text: said };
  if (!started && code) return { kind: 'fatal', text: `Claude Code could not start (exit code ${code}). ${said}` };
  if (result?.terminal_reason === 'budget_exhausted') return { kind: 'out-of-money', text: said };
  if (result?.terminal_reason !== 'api_error')
    return {
      kind: 'ended',
      text: code ? `Claude Code exited with code ${code}. ${said}` : 'Claude Code exited early.',
    };
  const error = failure?.error;
  const status = result.api_error_status;
  if (ACCOUNT_STATUSES.includes(status ?? 0) || ACCOUNT_ERRORS.some((name) => [error, result.api_error].includes(name)))
    return accountTrouble(said, error);
  // It came from no server and no connection, so waiting is unlikely to mend it. Restarts are few.
  if (error === 'unknown' && !status && !result.api_error) return { kind: 'ended', text: said };
  const refused = status ? status < 500 && ![408, 409, 429].includes(status) : error === 'invalid_request';
  return { kind: refused ? 'spoilt' : 'transient', text: said };
}

/**
 * Whether an agent's API error should end the launch. An orchestrator would dispatch it again at once, so the runner
 * steps in to wait, unless that would cut other agents short.
 */
export function endingFor({ thread, error, text, cause }: Failure, { agents }: Tally): HostEnding | undefined {
  if (!thread) return undefined;
  const said = oneLine(text, 400);
  if (ACCOUNT_ERRORS.includes(error)) return accountTrouble(said, error);
  if (!PASSING_ERRORS.includes(error) || agents.size) return undefined;
  return cause === 'request_timeout'
    ? { kind: 'ended', text: 'An agent’s request was never answered.' }
    : { kind: 'transient', text: said };
}

/** A launch that met a usage limit ends in many ways, since the hooks dispatch nothing more. All are the limit's doing. */
export const withLimit = (ending: HostEnding, { limit }: Tally): HostEnding =>
  limit && (ending.kind === 'ended' || ending.kind === 'transient') ? { ...ending, kind: 'limited' } : ending;

/** The wait after this many earlier failures in a row. */
export const backoffMs = (failures: number): number => Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** failures);
