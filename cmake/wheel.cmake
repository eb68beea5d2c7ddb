# What a wheel holds beside python/rowcall.
install(TARGETS _native LIBRARY DESTINATION rowcall)

file(GLOB pybind11_licenses ${pybind11_DIR}/../../../../pybind11-*.dist-info/licenses/LICENSE)
list(APPEND required_packages pybind11)
rowcall_install_licenses(${SKBUILD_METADATA_DIR}/licenses)

if(ROWCALL_PORTABLE_WHEEL)
  # auditwheel will put the shared libraries beside the package, where only a program inside it can find them.
  install(TARGETS rowcall_cli RUNTIME DESTINATION rowcall/bin)
  install(PROGRAMS python/launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME rowcall)
elseif(ROWCALL_CLI)
  install(TARGETS rowcall_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
