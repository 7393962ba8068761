const LOCK_FILE =
  /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum|(?:yarn|bun|uv|poetry|Pipfile|Cargo|Gemfile|composer)\.lock)$/;

/** Whether a package manager writes this file when it installs. */
export const isLockFile = (path: string): boolean => LOCK_FILE.test(path);
