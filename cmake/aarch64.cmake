# The toolchain file for building the aarch64 agent on another processor, with Debian's cross compiler.
# CMAKE_PREFIX_PATH names the usr folder of the arm64 libraries.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
