#!/usr/bin/env bash
# The regression gate: measures a base commit and the working tree, and compares them.
# Both are copied to a temporary folder and built there, so the checkout is only ever read.
set -Eeuo pipefail
trap 'exit 2' ERR # status 1 is kept for a regression

readonly name=${0##*/}

usage() {
    cat <<END
Usage: $name BASE [OPTION...]

Fails if the working tree of the git repository you are in is slower or larger than BASE.

  --plugin FILE.so      Gate your plug-in, with the rankbench on PATH
  --build COMMAND       The shell command that makes FILE.so
  --structure A,B       Only these structures
  --workload A,B        Count and time these workloads, not the usual ones
  --players 1000,100k   Count and time these sizes, not the usual ones
  --threshold PERCENT   For instructions and memory (default: 1)
  --slowdown PERCENT    For wall time (default: 25)
  --out DIR             Keep the runs and the build logs here

Example:
  $name origin/main --plugin board.so --build 'make board.so'
END
}

readonly build_rankbench='cmake --preset release -DLEADERBOARD_TESTS=OFF &&
    cmake --build --preset release --target rankbench'
readonly built_rankbench=build/release/bin/rankbench
# Enough that each build meets a quiet moment on a shared machine.
readonly pairs_a_round=8

base='' plugin='' build='' structures='' workloads='' players='' threshold=1 slowdown=25 out=''

say() { echo "regress: $*" >&2; }
die() { say "$@" && exit 2; }

parse_arguments() {
    while (($#)); do
        case $1 in
        -h | --help) usage && exit 0 ;;
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
        -*)
            (($# > 1)) || die "$1 needs a value; see $name --help"
            case $1 in
            --plugin) plugin=$2 ;;
            --build) build=$2 ;;
            --structure) structures=$2 ;;
            --workload) workloads=$2 ;;
            --players) players=$2 ;;
            --threshold) threshold=$2 ;;
            --slowdown) slowdown=$2 ;;
            --out) out=$2 ;;
            *) die "unknown option '$1'; see $name --help" ;;
            esac
            shift
            ;;
        *) [[ -z $base ]] || die "unexpected argument '$1'" && base=$1 ;;
        esac
        shift
    done
}

check_arguments() {
    [[ $base ]] || die "name the base commit, such as origin/main (with make, BASE=origin/main)"
    [[ ${plugin:+set} == "${build:+set}" ]] || die "--plugin and --build go together"
    # Any other path would be the same file for both builds, and the gate could never fail.
    [[ $plugin != /* && /$plugin != */../* ]] || die "--plugin must be a path below this folder"
    local percent program
    for percent in "$threshold" "$slowdown"; do
        [[ $percent =~ ^[0-9]+(\.[0-9]+)?%?$ ]] || die "'$percent' is not a percentage"
    done
    for program in git valgrind "$([[ $plugin ]] && echo rankbench || echo cmake)"; do
        command -v "$program" >/dev/null || die "$program is not on PATH"
    done
}

# copy_commit REPOSITORY COMMIT FOLDER. An index of its own leaves no trace in .git, as a worktree
# would, and omits nothing, as git archive may.
copy_commit() {
    local entry path commit
    mkdir -p "$3"
    GIT_INDEX_FILE=$work/index git -C "$1" -c core.splitIndex=false read-tree "$2"
    GIT_INDEX_FILE=$work/index git -C "$1" checkout-index --all --prefix="$3/"
    while IFS= read -r -d '' entry; do
        path=${entry#*$'\t'}
        read -r _ _ commit _ <<<"$entry"
        if [[ -e $1/$path/.git ]]; then
            copy_commit "$1/$path" "$commit" "$3/$path"
        fi
    done < <(git -C "$1" ls-tree -r -z "$2" | grep -z '^160000 ')
}

# With uncommitted changes and new files, and without what git ignores.
copy_working_tree() {
    mkdir -p "$2"
    git -C "$1" ls-files -z --cached --others --exclude-standard |
        tar -C "$1" --create --null --files-from=- --ignore-failed-read --warning=no-failed-read |
        tar -C "$2" --extract
}

# logged NAME HIGHEST_GOOD_STATUS COMMAND...: shows the command's output only if it fails.
logged() {
    local log=$runs/$1.log status=0
    "${@:3}" >"$log" 2>&1 || status=$?
    if ((status > $2)); then
        tail -n 30 "$log" >&2
        die "$1 failed with status $status"
    fi
}

build_side() {
    local place=$work/$1/$folder product=${plugin:-$built_rankbench}
    rm -f -- "$place$product"
    logged "$1-build" 0 env -C "$place" sh -c "${build:-$build_rankbench}"
    [[ -f $place$product ]] || die "the $1 build did not make $product"
}

rankbench_of() {
    [[ $plugin ]] && echo rankbench || echo "$work/$1/$folder$built_rankbench"
}

# measure SIDE NAME OPTION... Status 1 is a wrong or crashed cell, which compare then reports.
measure() {
    rm -f -- "$runs/$1-$2/results.json"
    logged "$1-$2" 1 "$(rankbench_of "$1")" run "${@:3}" --out "$runs/$1-$2" \
        ${plugin:+--plugin "$work/$1/$folder$plugin"}
}

compare() {
    "$(rankbench_of new)" compare "$@"
}

gate_on_counts() {
    say "counting instructions and memory"
    local side
    for side in old new; do
        measure "$side" counts --count-instructions --no-timing \
            ${structures:+--structure "$structures"} \
            ${workloads:+--workload "$workloads"} ${players:+--players "$players"}
    done
    compare --threshold "$threshold" "$runs"/{old,new}-counts/results.json
}

# Left to itself, a timed run adds peers that are not this repository's code.
counted_structures() {
    "$(rankbench_of new)" export "$runs/$1-counts/results.json" --format csv |
        sed 1d | cut -d, -f1 | sort -u | paste -sd, -
}

# Old, new, new, old and so on: a machine that speeds up or slows down favours neither.
time_round() {
    local pair side sides=(old new)
    for ((pair = 1; pair <= pairs_a_round; pair++)); do
        for side in "${sides[@]}"; do
            measure "$side" "times-$1-$pair" --quick --structure "$(counted_structures "$side")" \
                --workload "${workloads:-set,rank,top100}" --players "${players:-100k}"
        done
        sides=("${sides[1]}" "${sides[0]}")
        timed_runs+=("$runs"/{old,new}-times-"$1-$pair"/results.json)
    done
}

compare_times() {
    compare --times --threshold "$slowdown" --rounds "$1" "${timed_runs[@]}"
}

gate_on_times() {
    local timed_runs=() rounds=1
    say "timing both builds in alternation"
    time_round 1
    if ! GITHUB_STEP_SUMMARY='' compare_times 1 &>/dev/null; then
        say "something looks slower; timing a second round"
        time_round $((++rounds))
    fi
    compare_times "$rounds"
}

main() {
    parse_arguments "$@"
    check_arguments
    local root commit counts=0 times=0
    root=$(git rev-parse --show-toplevel) || exit 2
    folder=$(git rev-parse --show-prefix)
    commit=$(git rev-parse --quiet --verify "$base^{commit}") ||
        die "'$base' is not a commit here; a shallow clone has to fetch it first"

    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    runs=${out:-$work/runs}
    copy_commit "$root" "$commit" "$work/old"
    copy_working_tree "$root" "$work/new"
    mkdir -p -- "$runs"

    say "building $base (${commit:0:10}) and the working tree"
    build_side old
    build_side new
    SECONDS=0
    gate_on_counts || counts=$?
    ((counts <= 1)) || exit "$counts"
    echo
    gate_on_times || times=$?
    say "measured in $SECONDS s"
    exit $((times > counts ? times : counts))
}

main "$@"
