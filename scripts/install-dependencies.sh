#!/usr/bin/env bash
# Installs the packages that the named jobs need and that are missing.
#
#   scripts/install-dependencies.sh bench|test|ci|cross|package...
#
# RANKBENCH_INSTALL=0 only names them, as does a system without apt.
set -euo pipefail

build=(gcc g++ make cmake ninja-build pkg-config git libbenchmark-dev libjemalloc-dev libglib2.0-dev
    libjansson-dev libgsl-dev libcsv-dev libuchardet-dev libinih-dev libcmark-gfm-dev
    libcmark-gfm-extensions-dev libhiredis-dev liburcu-dev libabsl-dev libboost-dev libcmocka-dev)
# redis-tools holds the server's program without its system service.
run=(valgrind gnuplot-nox redis-tools)
lint=(clang clang-format clang-tidy shellcheck)
cross=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)

wanted=("${build[@]}")
for job in "$@"; do
    case $job in
    bench | test) wanted+=("${run[@]}") ;;
    ci) wanted+=("${run[@]}" "${lint[@]}") ;;
    cross) wanted+=("${cross[@]}") ;;
    package) wanted+=(dpkg-dev file) ;;
    *)
        echo "$0: unknown job '$job'" >&2
        exit 2
        ;;
    esac
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of:" >&2
    echo "  ${wanted[*]}" >&2
    exit 0
fi

installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
missing=()
for package in "${wanted[@]}"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Missing packages: ${missing[*]}" >&2
if [[ ${RANKBENCH_INSTALL:-1} == 0 ]]; then
    echo "RANKBENCH_INSTALL=0, so going on without them." >&2
    exit 0
fi

as_root=()
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
        echo "Or set RANKBENCH_INSTALL=0 to go on without them." >&2
        exit 2
    fi
    as_root=(sudo)
fi
echo "Installing them (RANKBENCH_INSTALL=0 turns this off)." >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
