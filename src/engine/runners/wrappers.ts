// Programs that have a runner write a full report beside them, while it prints what it would have printed.

export type Wrapper = { name: string; text: string };

/**
 * For `go test -exec`, which `go run` obeys too. Without `-v`, Go shows a test's log only if it fails, after its name.
 * Only a run that lists or measures prints something else under `-v`, so those are left alone.
 */
export const GO_WRAPPER: Wrapper = {
  name: 'go-exec',
  text: String.raw`#!/bin/sh
case $1 in *.test) ;; *) exec "$@";; esac
case " $* " in *" -test.bench="*|*" -test.fuzz="*|*" -test.list="*) exec "$@";; esac
report=$(dirname "$0")/$$.go
case " $* " in *" -test.v=true "*|*" -test.v=test2json "*)
  "$@" >"$report" 2>&1; code=$?; cat "$report"; exit $code
esac
program=$1; shift
"$program" -test.v=true "$@" >"$report" 2>&1; code=$?
awk '
/^=== (RUN|PAUSE|CONT|NAME) / { test = $3; held = 0; next }
/^ *--- (PASS|SKIP): / { held = 0; next }
/^ *--- FAIL: / {
  print; pad = $0; sub(/-.*/, "", pad)
  for (n = 1; n <= count[$3]; n++) print pad logs[$3, n]
  count[$3] = held = 0; next
}
/^    [^ ]+\.go:[0-9]+: / || (held && /^        /) { logs[test, ++count[test]] = $0; held = 1; next }
{ held = 0; print }' "$report"
exit $code
`,
};

/** Starts a Node that would print only dots again, with a TAP reporter as well. Its tests do not inherit this preload. */
export const NODE_PRELOAD: Wrapper = {
  name: 'node-preload.cjs',
  text: String.raw`const { argv, env, execArgv, execPath, pid } = process;
const flags = [env.NODE_OPTIONS, ...execArgv].join(' ');
const places = flags.match(/(?<=--test-reporter-destination[= ])\S+/g) ?? [];
if (/--test-reporter[= ]dot\b/.test(execArgv.join(' ')) && places.filter((place) => /^std(out|err)$/.test(place)).length < 2) {
  const to = '--test-reporter-destination=';
  const added = [...(places.length ? [] : [to + 'stdout']), '--test-reporter=tap', to + __dirname + '/' + pid + '.node'];
  const NODE_OPTIONS = env.NODE_OPTIONS.replace(/--require=\S*\/node-preload\.cjs ?/g, '');
  const args = [...execArgv, ...added, ...argv.slice(1)];
  const run = require('node:child_process').spawnSync(execPath, args, { stdio: 'inherit', env: { ...env, NODE_OPTIONS } });
  if (run.signal) process.kill(pid, run.signal);
  process.exit(run.status ?? 1);
}
`,
};
