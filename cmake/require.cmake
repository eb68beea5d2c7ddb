# How a dependency is found: the installed package if there is one, and otherwise a release pinned by its hash.
# -DCMAKE_DISABLE_FIND_PACKAGE_<package>=ON takes the pinned release regardless.
include(FetchContent)

# Provides `target`. A library of HEADERS needs only that folder; any other is built with its OPTIONS, from the
# CMakeLists.txt in its SUBDIR, as the target BUILT if that is not the package's name. LINK is its name for the linker,
# where the library links it. DEBIAN and CONDA name the packages that hold it.
#
# It appends `package` to `required_packages`, and sets `<package>_is` to installed, downloaded or missing.
function(rowcall_require package target)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "DEBIAN;CONDA;LINK;URL;SHA256;HEADERS;SUBDIR;BUILT" "OPTIONS")
  if(NOT TARGET ${target})
    # Unversioned: Debian's version files match only their own minor or major release.
    find_package(${package} CONFIG QUIET)
  endif()

  if(TARGET ${target})
    set(state installed)
    set(licenses /usr/share/doc/${arg_DEBIAN}/copyright)
  else()
    rowcall_download(${package} ${arg_URL} ${arg_SHA256})
    if(source)
      set(state downloaded)
      file(GLOB licenses ${source}/LICENSE*)
      rowcall_add_downloaded()
    else()
      set(state missing)
    endif()
  endif()

  set(required_packages ${required_packages} ${package} PARENT_SCOPE)
  set(${package}_is ${state} PARENT_SCOPE)
  set(${package}_target ${target} PARENT_SCOPE)
  set(${package}_built $<IF:$<BOOL:${arg_BUILT}>,${arg_BUILT},${target}> PARENT_SCOPE)
  set(${package}_licenses ${licenses} PARENT_SCOPE)
  set(${package}_link ${arg_LINK} PARENT_SCOPE)
  set(${package}_debian ${arg_DEBIAN} PARENT_SCOPE)
  set(${package}_conda ${arg_CONDA} PARENT_SCOPE)
endfunction()

# Sets `source` and `binary`, or leaves `source` empty.
function(rowcall_download package url hash)
  set(source "" PARENT_SCOPE)
  cmake_path(GET url FILENAME name)
  set(archive ${PROJECT_BINARY_DIR}/downloads/${package}-${name})
  string(TOUPPER ${package} upper)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper} AND NOT EXISTS ${archive})
    if(NOT ROWCALL_DOWNLOAD)
      return()
    endif()
    # Not left to FetchContent, whose failure ends the run before it can say what to install.
    message(STATUS "${package} is not installed: using ${url}")
    file(DOWNLOAD ${url} ${archive}.part STATUS status INACTIVITY_TIMEOUT 30 TLS_VERIFY ON)
    list(POP_FRONT status failed)
    if(failed)
      message(STATUS "${package} could not be downloaded: ${status}")
      return()
    endif()
    file(SHA256 ${archive}.part found)
    if(NOT found STREQUAL hash)
      message(STATUS "${package} could not be downloaded: its SHA-256 is ${found}, not ${hash}")
      return()
    endif()
    file(RENAME ${archive}.part ${archive})
  endif()
  # A SOURCE_SUBDIR that does not exist unpacks the release without running its CMakeLists.txt.
  FetchContent_Declare(${package} URL ${archive} URL_HASH SHA256=${hash} SOURCE_SUBDIR unpack-only)
  FetchContent_MakeAvailable(${package})
  FetchContent_GetProperties(${package} SOURCE_DIR source BINARY_DIR binary)
  return(PROPAGATE source binary)
endfunction()

# The last step of rowcall_require, whose variables it reads.
function(rowcall_add_downloaded)
  if(arg_HEADERS)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${source}/${arg_HEADERS})
    return()
  endif()

  set(BUILD_SHARED_LIBS OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # option() yields to the variables set here
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5) # CMake 4 refuses a project that asks for less, as zlib does.
  while(arg_OPTIONS)
    list(POP_FRONT arg_OPTIONS name value)
    set(${name} ${value})
  endwhile()
  add_subdirectory(${source}/${arg_SUBDIR} ${binary} EXCLUDE_FROM_ALL SYSTEM)
  if(arg_BUILT AND NOT TARGET ${target})
    add_library(${target} ALIAS ${arg_BUILT})
  elseif(NOT TARGET ${target})
    add_library(${target} ALIAS ${package})
  endif()
endfunction()

# Names everything that is missing at once.
function(rowcall_stop_if_missing)
  set(missing "")
  set(debian "")
  set(conda "")
  foreach(package IN LISTS required_packages)
    if(${package}_is STREQUAL "missing")
      string(APPEND debian " ${${package}_debian}")
      string(APPEND conda " ${${package}_conda}")
      list(APPEND missing ${package})
    endif()
  endforeach()
  if(missing)
    list(JOIN missing ", " names)
    message(FATAL_ERROR "rowcall needs what is neither installed nor downloaded: ${names}. Install it with one of:\n"
      "  apt install${debian}\n  conda install -c conda-forge${conda}")
  endif()
endfunction()

# For a package to hand on, since it holds their code.
function(rowcall_install_licenses destination)
  foreach(package IN LISTS required_packages)
    install(FILES ${${package}_licenses} DESTINATION ${destination}/${package} OPTIONAL)
  endforeach()
  # Debian's notices only point to it.
  install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${destination} OPTIONAL)
endfunction()
