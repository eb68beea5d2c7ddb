# The native module. It also leaves an importable package in the build folder: PYTHONPATH=build/python.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The module needs Python 3.10 or newer, with its headers:\n  apt install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
  OUTPUT_VARIABLE pybind11_hint OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 CONFIG QUIET HINTS ${pybind11_hint})
if(NOT pybind11_FOUND)
  message(FATAL_ERROR "The module needs pybind11:\n  ${Python_EXECUTABLE} -m pip install pybind11")
endif()

set(package ${PROJECT_BINARY_DIR}/python/rowcall)
file(GLOB module_sources CONFIGURE_DEPENDS python/src/*.cpp src/os/python/*.cpp)
pybind11_add_module(_native NO_EXTRAS ${module_sources})
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(_native PRIVATE rowcall rowcall_internals)
target_link_options(_native PRIVATE ${hide_archives})

set(package_source ${PROJECT_SOURCE_DIR}/python/rowcall)
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${package_source} ${package_source}/*)
list(REMOVE_ITEM package_files __pycache__)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS package_files)
  file(CREATE_LINK ${package_source}/${file} ${package}/${file} SYMBOLIC)
endforeach()

# What `pip install` would make of the script in pyproject.toml.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/rowcall-load
  CONTENT "#!/bin/sh\nPYTHONPATH='${PROJECT_BINARY_DIR}/python' exec '${Python_EXECUTABLE}' -m rowcall.etl \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
