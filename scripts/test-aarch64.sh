#!/usr/bin/env bash
# Cross-compiles the library for aarch64, and runs the conformance suite on it under qemu-user.
#
# The suite needs GLib and cmocka. Their arm64 packages are unpacked under build/, so that the
# system gains no second architecture. That takes apt sources which carry arm64, as Debian's do.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-dependencies.sh cross

work=$PWD/build/aarch64
root=$work/root
libraries=$root/usr/lib/aarch64-linux-gnu

if [[ ! -d $root ]]; then
    rm -rf "$work/apt"
    mkdir -p "$work/apt/lists/partial"
    touch "$work/apt/status"
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State=$work/apt" -o "Dir::State::status=$work/apt/status"
        -o "Dir::Cache=$work/apt" -o APT::Sandbox::User="$(id -un)")
    # A third-party source without arm64 may fail; the download below says if it mattered.
    "${apt[@]}" update 2>/dev/null || true
    (cd "$work/apt" && "${apt[@]}" download libglib2.0-dev libpcre2-dev libcmocka-dev libcmocka0)
    for package in "$work"/apt/*.deb; do
        dpkg-deb --extract "$package" "$work/apt/root"
    done
    mv "$work/apt/root" "$root"
fi

cmake -S . -B "$work/library" -G Ninja --log-level=WARNING -DLEADERBOARD_LIBRARY_ONLY=ON \
    -DLEADERBOARD_WERROR=ON -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
cmake --build "$work/library" --target leaderboard

aarch64-linux-gnu-gcc -O2 -D_GNU_SOURCE -I. -Istructures/include -isystem "$root/usr/include" \
    -isystem "$root/usr/include/glib-2.0" -isystem "$libraries/glib-2.0/include" \
    tests/structures/conformance_test.c tests/support/{testing,conforming}.c \
    harness/conformance/*.c harness/measure/{child,progress}.c workloads/{quantity,failure}.c \
    harness/report/text.c "$work/library/structures/libleaderboard.a" \
    -L"$libraries" -l:libglib-2.0.a -l:libpcre2-8.a -lcmocka -lm -o "$work/conformance_test"
qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$libraries" "$work/conformance_test"
