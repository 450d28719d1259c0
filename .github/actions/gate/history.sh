#!/usr/bin/env bash
# Measures the checkout in the current folder, adds the results to the branch
# $GATE_HISTORY of its origin, and reports the changes in that history. gate.sh
# calls it with hpcbench on the path, and a scratch folder as its argument.
set -euo pipefail

work=$(cd "$1" && pwd)
branch=$GATE_HISTORY
commit=$(git rev-parse HEAD)
most_runs=200

summarize() { tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}"; }

fail() {
	echo "gate: $1" | summarize >&2
	exit 2
}

# The branch is changed through an index of its own, so the checkout stays as it is.
history_git() { GIT_INDEX_FILE=$work/index git "$@"; }

# read_branch puts the branch in that index, and sets parents to the arguments that
# continue it. A branch that does not exist yet is empty.
read_branch() {
	local status=0
	git ls-remote -q --exit-code origin "refs/heads/$branch" >/dev/null || status=$?
	parents=()
	if ((status == 2)); then
		history_git read-tree --empty
		return
	fi
	git fetch -q --depth=1 origin "refs/heads/$branch" || fail "cannot fetch the branch $branch"
	parents=(-p "$(git rev-parse FETCH_HEAD)")
	history_git read-tree FETCH_HEAD
	[[ ! $(history_git ls-files -- ':(top)' ':(top,exclude)runs/' ':(top,exclude)README.md') ]] ||
		fail "the branch $branch holds more than a history; give the input 'history' the name of a new branch"
}

list_runs() { history_git ls-files --full-name -- ':(top)runs/*.txt'; }

# push_run adds the run under the next number. It fails if the branch has moved on.
push_run() {
	local last name added
	last=$(list_runs | sed -n '$s,^runs/0*\([0-9]*\).*,\1,p')
	printf -v name 'runs/%06d-%s.txt' $((${last:-0} + 1)) "$commit"
	history_git update-index --add --cacheinfo "100644,$(git hash-object -w "$work/run.txt"),$name"
	added=$(git -c user.name=hpcbench -c user.email=hpcbench@users.noreply.github.com \
		commit-tree "$(history_git write-tree)" ${parents[@]+"${parents[@]}"} -m "Measure $commit")
	git push -q origin "$added:refs/heads/$branch"
}

git check-ref-format "refs/heads/$branch" || fail "the input 'history' must be the name of a branch"
bash -eo pipefail -c "${GATE_BUILD:-}" || fail "the commit does not build"
echo "# commit = $commit" >"$work/run.txt"
bash -eo pipefail -c "$GATE_COMMAND" >>"$work/run.txt" || fail "the command failed, so the history is left as it is"
hpcbench compare "$work/run.txt" >/dev/null || fail "the command printed no results that hpcbench can read"
# The command has ended well, which is all that a last line would say.
echo PASS >>"$work/run.txt"

# Another job may push to the branch at the same time.
for attempt in 1 2 3; do
	read_branch
	push_run && break
	((attempt < 3)) || fail "cannot push to the branch $branch; the job needs the permission 'contents: write'"
done

mkdir "$work/runs"
runs=()
while read -r name; do
	history_git cat-file blob ":$name" >"$work/$name"
	runs+=("$work/$name")
done < <(list_runs | tail -n "$most_runs")

if ((${#runs[@]} == 1)); then
	echo "The history in the branch $branch has begun." | summarize
	exit
fi
hpcbench compare --history --format markdown "${runs[@]}" | summarize
page=${RUNNER_TEMP:-${TMPDIR:-/tmp}}/hpcbench-history.html
hpcbench compare --history --format html "${runs[@]}" >"$page"
echo "history-page=$page" >>"${GITHUB_OUTPUT:-/dev/null}"
