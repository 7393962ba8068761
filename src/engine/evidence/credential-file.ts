const CREDENTIAL =
  /(?:^|\/)(?:\.env(?:rc|[.-][^/]*)?|[^/]*\.(?:env|pem|key|p12|pfx|jks|keystore|ppk)|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)|\.?credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml))$|(?:^|\/)\.(?:ssh|aws|gnupg)\//i;
const EXAMPLE = /(?:^|\/)\.env[^/]*[.-](?:example|sample|template|dist)$/i;

/** Whether a file's contents must stay out of patches. Errs towards yes, which costs only a missing diff. */
export const mayHoldCredentials = (path: string): boolean => CREDENTIAL.test(path) && !EXAMPLE.test(path);
