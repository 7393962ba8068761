import { posix } from 'node:path';

// An installer writes to an environment, which may be the person's. An editable install from a copy would leave theirs
// pointing at a folder that is about to be deleted.

type Env = Record<string, string>;

const USES_PYTHON = /\b(?:pip[\d.]*|python[\d.]*|uv|poetry|pdm|pipenv|flit|hatch|maturin)\b/;
const MAKES_AN_ENVIRONMENT = /\b(?:venv|virtualenv)\b|\buv sync\b/;
const INSTALLS_FOR_NODE = /\blink\b|\s(?:-g|--global)\b/;
const INSTALLS_OUTSIDE =
  /\b(?:sudo|conda|(?:micro)?mamba|workon|pipx|(?:yarn|pnpm|bun) link|uv tool)\b|\s--(?:user|system)\b|(?:^|[\s"'=])(?:\/|~|\$\{?(?:HOME|CONDA_PREFIX))\S*\/(?:pip[\d.]*|activate|python[\d.]*(?= +(?:-m +pip|setup\.py)))\b/;

/** Why `setup` cannot be kept inside a copy of the project in `root`, if it cannot. */
export function whyUnsafe(setup: string, root: string): string | undefined {
  if (setup.split(/[\s"';&|=()<>]+/).some((word) => `${word}/`.startsWith(`${root}/`)))
    return 'it names the project’s own folder';
  return INSTALLS_OUTSIDE.test(setup) ? 'it installs outside the project' : undefined;
}

/** The new environment sees the packages of the one that it hides, so that tools such as pytest are still there. */
const MAKE_ENVIRONMENT = `import os, site, sys, sysconfig, venv
tools = os.environ["MISSION_TOOLS"]
venv.create(tools, system_site_packages=True, symlinks=True)
packages = os.path.join(tools, "lib", "python%d.%d" % sys.version_info[:2], "site-packages")
os.symlink(packages, os.path.join(tools, "packages"))
open(os.path.join(packages, "outer.pth"), "w").write(sysconfig.get_path("purelib"))
for name in ("pip", "pip3"):
    path = os.path.join(tools, "bin", name)
    open(path, "w").write("#!/bin/sh\\nexec \\"%s/bin/python\\" -m pip \\"$@\\"\\n" % tools)
    os.chmod(path, 0o755)`;

/** `prepare` runs in the copy first. The two environments are for `setup` and for the checks after it. */
export type Fence = { prepare: string; forSetup: Env; forChecks: Env };

export function fenceFor(setup: string, copy: { folder: string; env: Env }, hasPython: boolean): Fence {
  const tools = `${copy.folder}.tools`;
  const bin = posix.join(tools, 'bin');
  const isPython = hasPython || USES_PYTHON.test(setup);
  const forSetup: Env = {
    ...copy.env,
    MISSION_TOOLS: tools,
    PATH: bin,
    GOBIN: bin,
    CARGO_INSTALL_ROOT: tools,
    PIP_REQUIRE_VIRTUALENV: '1',
    UV_PROJECT_ENVIRONMENT: '.venv',
    // nvm refuses to work beside this variable.
    ...(INSTALLS_FOR_NODE.test(setup) && { npm_config_prefix: tools }),
    ...(isPython && {
      VIRTUAL_ENV: /\buv venv\b/.test(setup) ? posix.join(copy.folder, '.venv') : tools,
      PYTHONPATH: [copy.env.PYTHONPATH, posix.join(tools, 'packages')].filter(Boolean).join(':'),
    }),
  };
  // Set-ups install git hooks and fetch submodules, which fails with no repository.
  const prepare = `git init -q .${isPython ? ` && python3 -I -c '${MAKE_ENVIRONMENT}'` : ''}`;
  const ownEnvironment = { ...copy.env, UV_PROJECT_ENVIRONMENT: '.venv' };
  return { prepare, forSetup, forChecks: MAKES_AN_ENVIRONMENT.test(setup) ? ownEnvironment : forSetup };
}
