#!/usr/bin/env bash
# Installs a build into a scratch folder, and uses it in each way that the README offers.
set -euo pipefail
source_dir=$1 build_dir=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$scratch"

# Moving it shows that nothing remembers the prefix.
cmake --install "$build_dir" --prefix "$scratch/first" >/dev/null
mv first prefix
shared=$(find "$scratch/prefix" -name libleaderboard.so)
libraries=$(dirname "$shared")

readelf --dynamic "$shared" >dynamic
grep -q 'SONAME.*libleaderboard\.so\.1' dynamic
[[ -z $(sed -n '/NEEDED/{/libc\.so\|libpthread\|ld-linux/!p}' dynamic) ]]
nm --defined-only --extern-only --format=just-symbols "$libraries/libleaderboard.a" >names
nm --defined-only --dynamic --format=just-symbols "$shared" >>names
grep -qx lb_submit names
[[ -z $(sed '/^lb_\|^$\|:$/d' names) ]]

read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs leaderboard)
cc "$source_dir/examples/game.c" "${flags[@]}" -o game
LD_LIBRARY_PATH=$libraries ./game >expected
[[ -s expected ]]

play_built_with() {
    rm -rf game-build
    cmake -S "$source_dir/tests/install/game" -B game-build -G Ninja "$@" >/dev/null
    cmake --build game-build --target game >/dev/null
    game-build/game | cmp - expected
}
play_built_with -DCMAKE_PREFIX_PATH="$scratch/prefix"
play_built_with -DLEADERBOARD_SOURCE="$source_dir"

prefix/bin/rankbench list | grep arcade >/dev/null
[[ -s prefix/share/rankbench/scenarios/arcade.ini ]]
for command in $(prefix/bin/rankbench --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    grep -qx ".B $command" prefix/share/man/man1/rankbench.1
done
