#!/usr/bin/env bash
# Holds the checkout in the current folder against a base commit. Its inputs are
# the GATE_ variables of action.yml, and its exit status is that of hpcbench gate.
# Without a base, it can add the checkout to a history instead.
set -euo pipefail

fail() {
	echo "gate: $1" | tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}" >&2
	exit 2
}

[[ ${GATE_COMMAND:-} ]] || fail "the input 'command' is empty"
[[ ${GATE_BASE:-} || ${GATE_HISTORY:-} ]] || fail "there is no base commit; outside a pull request, set the input 'base' or 'history'"
[[ ${GATE_STRICT:-false} =~ ^(true|false)$ ]] || fail "the input 'strict' must be true or false"
[[ ${GATE_ALLOW_UNDECIDED:-false} =~ ^(true|false)$ ]] || fail "the input 'allow-undecided' must be true or false"
command -v go >/dev/null || fail "the action builds hpcbench with Go; run actions/setup-go first"
git rev-parse --git-dir >/dev/null || fail "there is no checkout; run actions/checkout first"

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"; git worktree prune' EXIT

# With -n, go tool builds a tool of the module, keeps it, and prints its path.
mkdir "$work/bin"
for tool in hpcbench benchstat; do
	path=$(go -C "$project" tool -n "$tool") || fail "cannot build $tool"
	ln -s "$path" "$work/bin/$tool"
done
export PATH=$work/bin:$PATH

if [[ ! ${GATE_BASE:-} ]]; then
	"$project/.github/actions/gate/history.sh" "$work"
	exit
fi

# A checkout is shallow unless told otherwise, and then lacks the base.
if ! base=$(git rev-parse -q --verify "$GATE_BASE^{commit}"); then
	git fetch -q --depth=1 origin "$GATE_BASE" || fail "cannot fetch the base, $GATE_BASE"
	base=$(git rev-parse FETCH_HEAD)
fi
git worktree add -q --detach "$work/base" "$base"
git -C "$work/base" submodule update -q --init --recursive

export GATE_OLD=$work/base GATE_NEW=$PWD
(cd "$GATE_OLD" && bash -eo pipefail -c "${GATE_BUILD:-}") || fail "the base does not build"
(cd "$GATE_NEW" && bash -eo pipefail -c "${GATE_BUILD:-}") || fail "the change does not build"

flags=(--format markdown --save "$work" "--strict=${GATE_STRICT:-false}" "--allow-undecided=${GATE_ALLOW_UNDECIDED:-false}")
[[ ${GATE_BUDGET:-} ]] && flags+=(--budget "$GATE_BUDGET")
while read -r threshold; do
	[[ $threshold ]] && flags+=(--threshold "$threshold")
done <<<"${GATE_THRESHOLD:-}"

status=0
# shellcheck disable=SC2016 # the gate's shell expands them
hpcbench gate "${flags[@]}" \
	--old 'cd "$GATE_OLD" && exec bash -eo pipefail -c "$GATE_COMMAND"' \
	--new 'cd "$GATE_NEW" && exec bash -eo pipefail -c "$GATE_COMMAND"' \
	2>&1 >"$work/verdict.md" | tee "$work/log" >&2 || status=$?

# Indented lines are a block of code that no text in them can close.
{
	if [[ -s $work/verdict.md ]]; then
		cat "$work/verdict.md"
		printf '\n### benchstat on the same samples\n\n'
		# benchstat can take minutes over a NaN, which a custom metric may be.
		benchstat -filter '.unit:(sec/op OR B/op OR allocs/op)' "old=$work/old.txt" "new=$work/new.txt" 2>&1 | sed 's/^/    /' || true
	else
		printf '### No verdict\n\n'
		sed '/^round /d; s/^/    /' "$work/log"
	fi
} | tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}"
exit "$status"
