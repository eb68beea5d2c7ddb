# Part of ./dev: installs what a command lacks.

need_apt() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  step "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Takes the names of extras in pyproject.toml. What the build itself needs is always installed.
need_python() {
  need_apt python3-venv python3-dev
  [[ -x .venv/bin/pip ]] || /usr/bin/python3 -m venv .venv
  touch .venv/installed
  local wanted missing
  wanted=$(python -c '
import pathlib, sys, tomllib
toml = tomllib.loads(pathlib.Path("pyproject.toml").read_text())
extras = toml["project"]["optional-dependencies"]
print(*sum((extras[name] for name in sys.argv[1:]), toml["build-system"]["requires"]), sep="\n")' "$@")
  mapfile -t missing < <(sort -u <<<"$wanted" | grep -vxFf .venv/installed)
  ((${#missing[@]})) || return 0
  step "Installing in .venv: ${missing[*]}"
  pip install --quiet --disable-pip-version-check "${missing[@]}"
  printf '%s\n' "${missing[@]}" >>.venv/installed
}

# What the library, the command and the tests are built with. cmake/dependencies.cmake says what each is for.
linked_libraries=(libsimdjson-dev libhwy-dev libfmt-dev zlib1g-dev libzstd-dev libpugixml-dev)
header_libraries=(libfast-float-dev libboost-dev libcli11-dev doctest-dev)

need_build_tools() {
  need_apt g++ cmake ninja-build ccache libbenchmark-dev "${linked_libraries[@]}" "${header_libraries[@]}"
}

need_java() { command -v java >/dev/null || need_apt default-jre-headless; }
