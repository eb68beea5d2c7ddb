# Part of ./dev: the C++ tests with other compilers, libraries and CPUs, each in build/toolchains/NAME.

# Takes the name, then arguments for CMake.
try_toolchain() {
  local folder=build/toolchains/$1 example
  # Without ccache, which does not cache what uses a precompiled header.
  env -u CMAKE_CXX_COMPILER_LAUNCHER cmake -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_CXX_FLAGS_DEBUG= -DROWCALL_{QUICK,TESTS,WERROR}=ON -DROWCALL_DOWNLOAD=OFF "${@:2}"
  ninja -C "$folder" -j "$(nproc)" -k 0 --quiet
  ROWCALL_SEEDS=100 ctest --test-dir "$folder" -j "$(nproc)" --output-on-failure
  grep 'vector target' "$folder/Testing/Temporary/LastTest.log"
  [[ $1 != aarch64 ]] || return 0
  for example in examples/{suppliers,pump-tests,stock-ledger,meter-service}; do
    PATH=$PWD/$folder:$PATH "$example/run" 2>&1 | diff "$example/expected.txt" -
  done
}

# Takes the name and the compiler. The environment is kept: remove it to move on to newer releases.
try_newest() (
  local prefix=$PWD/build/toolchains/conda
  if [[ ! -d $prefix ]]; then
    command -v micromamba >/dev/null || { echo "./dev: $1 needs micromamba on the PATH" >&2 && exit 1; }
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge gxx clangxx cmake \
      simdjson libhwy fmt zlib zstd pugixml fast_float libboost-devel cli11 doctest
  fi
  PATH=$prefix/bin:$PATH
  try_toolchain "$1" -DCMAKE_CXX_COMPILER="$prefix/bin/$2" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_IGNORE_PREFIX_PATH='/usr;/'
)

try_aarch64() {
  need_apt g++-aarch64-linux-gnu qemu-user mmdebstrap
  local sysroot=$PWD/build/toolchains/arm64
  if [[ ! -d $sysroot ]]; then
    rm -rf "$sysroot.part"
    mkdir -p build/toolchains
    mmdebstrap --quiet --variant=extract --architectures=arm64 --include="${linked_libraries[*]} ${header_libraries[*]}" \
      "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$sysroot.part"
    mv "$sysroot.part" "$sysroot"
  fi
  try_toolchain aarch64 --toolchain "$PWD/cmake/aarch64.cmake" -DCMAKE_SYSROOT="$sysroot" -DROWCALL_CLI=OFF
}

test_toolchains() {
  need_build_tools
  need_python
  (($#)) || set -- clang newest-gcc newest-clang aarch64
  local name
  for name; do
    step "Toolchain: $name"
    case $name in
      clang)
        need_apt clang-19
        try_toolchain clang -DCMAKE_CXX_COMPILER=clang++-19
        ;;
      newest-gcc) try_newest "$name" g++ ;;
      newest-clang) try_newest "$name" clang++ ;;
      aarch64) try_aarch64 ;;
      *) usage ;;
    esac
  done
}
