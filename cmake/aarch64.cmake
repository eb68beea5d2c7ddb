# A toolchain file: Debian's cross compiler, the arm64 packages that are unpacked in CMAKE_SYSROOT, and qemu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi) # Its notes are about programs built by GCC 9.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu neoverse-n1 -L ${CMAKE_SYSROOT})
set(ZLIB_USE_STATIC_LIBS ON) # libz.so is a link that leads out of the sysroot.
