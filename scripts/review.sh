#!/usr/bin/env bash
# The GitHub action's work. Inputs arrive as variables, so that none is ever read as shell code.
set -uo pipefail

# On Windows, `pwd` turns `D:\a` into `/d/a`, which has no colon to split the PATH at.
temp=$(cd "$RUNNER_TEMP" && pwd)
PATH=$temp/toolcat/bin:$temp/toolcat/Scripts:$PATH

# The checkout that holds the catalog, which `path:` may have put below the workspace.
find_checkout() {
  local folder=$CATALOG outer
  [ -d "$folder" ] || folder=$(dirname -- "$folder")
  while outer=$(git -C "$folder" rev-parse --show-superproject-working-tree) && [ -n "$outer" ]; do
    folder=$outer
  done
  git -C "$folder" rev-parse --show-toplevel
}

in_checkout() { git -C "$checkout" "$@"; }
commit_of() { in_checkout rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
is_shallow() { [ "$(in_checkout rev-parse --is-shallow-repository)" = true ]; }

# Prints the commit that origin has under a name. A depth would make a whole clone shallow.
fetch() {
  local options=(--quiet --no-tags --no-recurse-submodules)
  if is_shallow; then options+=("$2"); fi
  in_checkout fetch "${options[@]}" --end-of-options origin "$1" && commit_of FETCH_HEAD
}

fetch_history() { ! is_shallow || fetch "$(commit_of HEAD)" --unshallow >/dev/null; }

# Prints the commit that a tag, a commit's id or an expression such as `HEAD~1` names.
exact_base() {
  commit_of "$1" || fetch "$1" --depth=1 || { fetch_history && commit_of "$1"; }
}

# Prints the commit at which HEAD left another, so that what others have merged since is not held against it.
fork_point() {
  fetch_history && in_checkout merge-base HEAD "$1"
}

pull_request_base() {
  local parents tip
  # A shallow clone hides a commit's parents from every command but this one.
  read -ra parents <<<"$(in_checkout cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
  if [ "${#parents[@]}" = 2 ] && [ "${parents[1]}" = "${PULL_HEAD:-${parents[1]}}" ]; then
    exact_base "${parents[0]}" # HEAD is GitHub's merge of the pull request into this commit.
    return
  fi
  # The base's id in the event can be older than what the branch has merged from it.
  tip=$(branch_tip "${GITHUB_BASE_REF:-}" || exact_base "$PULL_BASE") && fetch_history || return
  if [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ] && ! in_checkout merge-base --is-ancestor "$PULL_HEAD" HEAD; then
    echo "The checkout does not hold the pull request. Run this action on the event pull_request." >&2
    return 1
  fi
  fork_point "$tip"
}

# Fails if origin has no such branch.
branch_tip() {
  [ -n "$1" ] && [ "$1" != HEAD ] || return
  in_checkout show-ref --verify --hash "refs/remotes/origin/$1" 2>/dev/null ||
    fetch "refs/heads/$1" --unshallow 2>/dev/null
}

# Prints the commit to compare with, or nothing if there is none.
choose_base() {
  local branch=${BASE#refs/heads/} tip
  branch=${branch#refs/remotes/}
  branch=${branch#origin/}
  if [ -n "${PULL_BASE:-}" ] && [[ $BASE == "$PULL_BASE" || $branch == "${GITHUB_BASE_REF:-}" ]]; then
    pull_request_base
  elif [[ $BASE =~ ^0{40,}$ ]]; then # The first push of a branch has no commit before it.
    [ -n "${DEFAULT_BRANCH:-}" ] || return 0
    tip=$(branch_tip "$DEFAULT_BRANCH") && fork_point "$tip"
  elif [[ ! $BASE =~ ^[0-9a-f]{40,}$ ]] && tip=$(branch_tip "$branch"); then
    fork_point "$tip"
  else
    exact_base "$BASE"
  fi
}

# A submodule is checked out without its history, so it lacks the commit that the base has it at.
fetch_submodules() {
  local details path mode commit
  in_checkout diff-tree -r -z "$1" HEAD | while IFS= read -rd '' details && IFS= read -rd '' path; do
    read -r mode _ commit _ <<<"$details"
    if [ "$mode" = :160000 ] && [ -e "$checkout/$path/.git" ]; then
      (checkout=$checkout/$path && exact_base "$commit" >/dev/null </dev/null)
    fi
  done
}

compare() {
  local base options=(--format markdown)
  if checkout=$(find_checkout) && base=$(choose_base); then
    if [ -z "$base" ]; then
      echo "There is no earlier commit, so the catalog was checked and not compared."
      return
    fi
    fetch_submodules "$base"
  elif [ -e "$BASE" ]; then # A catalog on disk.
    base=$BASE
  else
    echo "error: the base could not be found or fetched; check \`base\`, or set \`fetch-depth: 0\` on the checkout" >&2
    return 2
  fi
  if [ "$ALLOW_BREAKING" = true ]; then options+=(--allow-breaking); fi
  if [ -n "${FAIL_ON_CHANGES:-}" ]; then options+=(--fail-on "$FAIL_ON_CHANGES"); fi
  toolcat diff --base "$base" "${options[@]}" -- "$CATALOG"
}

status=0
toolcat check --format github --fail-on "$FAIL_ON" -- "$CATALOG" || status=$?
[ -n "$BASE" ] || exit "$status"

log=$(mktemp)
trap 'rm -f "$log"' EXIT
compare >>"$GITHUB_STEP_SUMMARY" 2>"$log"
result=$?
cat "$log" >&2
if [ "$result" = 1 ]; then
  echo "::error title=toolcat::The catalog has breaking changes, or cannot be read. See the job summary."
elif [ "$result" != 0 ]; then
  echo "::error title=toolcat::The catalog could not be compared with its base. See the job summary."
  # Indented lines are a code block, in which nothing is markup.
  { printf '## Tool catalog: it could not be compared with its base\n\n' && sed 's/^/    /' "$log"; } >>"$GITHUB_STEP_SUMMARY"
fi
[ "$result" = 0 ] || status=1
exit "$status"
