# Part of ./dev: the packages that rowcall is handed out in. They are compiled as build/ is, so ccache has the objects.

# Makes the sdist, and from its files the wheel and the .deb, in the folder $1.
package() (
  need_build_tools
  need_apt dpkg-dev file
  need_python package
  unset PYTHONPATH
  local out work=$PWD/build/from-sdist
  rm -rf "$work" "$1"/rowcall[-_]*
  mkdir -p "$work/source" "$1"
  out=$(realpath "$1")

  step "The sdist"
  python -m build --quiet --no-isolation --sdist --outdir "$out"
  tar -xf "$out"/rowcall-*.tar.gz -C "$work/source" --strip-components 1
  cd "$work/source"
  export CCACHE_BASEDIR=$PWD

  step "The wheel"
  # auditwheel copies in every library but the run times and zlib, which is therefore linked statically.
  CMAKE_ARGS="-DROWCALL_WERROR=ON -DROWCALL_PORTABLE_WHEEL=ON -DZLIB_USE_STATIC_LIBS=ON" SKBUILD_BUILD_DIR=build-wheel \
    python -m build --quiet --no-isolation --wheel --outdir "$work"
  auditwheel repair --wheel-dir "$out" "$work"/*.whl

  step "The .deb"
  cmake -B build-deb -G Ninja --log-level=WARNING -DCMAKE_INSTALL_PREFIX=/usr -DBUILD_SHARED_LIBS=ON -DROWCALL_WERROR=ON
  ninja -C build-deb -j "$(nproc)" --quiet
  (cd build-deb && umask 022 && cpack)
  mv build-deb/*.deb "$out"
  ls "$out"
)

test_packages() {
  need_apt git pkgconf
  package build/dist
  step "The packages, as their users take them"
  env -u PYTHONPATH pytest tests/packaging
}
