# Builds the libraries with cargo, and installs them with the header, a CMake package and a pkg-config file.
# Another project may also take it in with add_subdirectory. Either way the targets are navcore::static and navcore::shared.
cmake_minimum_required(VERSION 3.20)
project(navcore VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(NAVCORE_BAKE "Include navBake and navRebake" OFF)
set(NAVCORE_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(NAVCORE_RUST_TARGET "" CACHE STRING "To cross-compile, Rust's name for the target, such as aarch64-linux-android")
find_program(NAVCORE_CARGO cargo REQUIRED HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)

set(navcore_output_dir "${NAVCORE_TARGET_DIR}")
if(NAVCORE_RUST_TARGET)
  # Cargo links, and builds the baker's C, with the compiler that CMake has been given.
  string(MAKE_C_IDENTIFIER "${NAVCORE_RUST_TARGET}" navcore_triple)
  string(TOUPPER "${navcore_triple}" navcore_upper_triple)
  set(navcore_environment "CARGO_BUILD_TARGET=${NAVCORE_RUST_TARGET}")
  if(NOT MSVC)
    list(APPEND navcore_environment "CC_${navcore_triple}=${CMAKE_C_COMPILER}"
         "CARGO_TARGET_${navcore_upper_triple}_LINKER=${CMAKE_C_COMPILER}")
  endif()
  if(CMAKE_C_COMPILER_TARGET)
    # One clang serves every target, as in Android's kit, so it must be told which.
    list(APPEND navcore_environment
         "CARGO_TARGET_${navcore_upper_triple}_RUSTFLAGS=-Clink-arg=--target=${CMAKE_C_COMPILER_TARGET}")
  endif()
  string(APPEND navcore_output_dir "/${NAVCORE_RUST_TARGET}")
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "To cross-compile navcore, set NAVCORE_RUST_TARGET to a name from `rustc --print target-list`")
endif()

set(navcore_include_dir "${PROJECT_SOURCE_DIR}/include")
set(navcore_library_dir "${navcore_output_dir}/release")
set(navcore_runtime_dir "${navcore_library_dir}")
include(cmake/navcoreTargets.cmake)

add_custom_target(navcore_build ALL
  COMMAND "${CMAKE_COMMAND}" -E env ${navcore_environment}
          "${NAVCORE_CARGO}" build --release --manifest-path "${PROJECT_SOURCE_DIR}/Cargo.toml"
          --target-dir "${NAVCORE_TARGET_DIR}" "--features=$<$<BOOL:${NAVCORE_BAKE}>:bake>"
  BYPRODUCTS "${navcore_static_file}" "${navcore_shared_file}" ${navcore_import_file}
  USES_TERMINAL VERBATIM)
add_dependencies(navcore::static navcore_build)
add_dependencies(navcore::shared navcore_build)

file(RELATIVE_PATH navcore_to_prefix "/${CMAKE_INSTALL_LIBDIR}" "/")
list(TRANSFORM navcore_system_libraries PREPEND "-l" OUTPUT_VARIABLE navcore_link_flags)
list(JOIN navcore_link_flags " " navcore_link_flags)
configure_file(cmake/navcoreConfig.cmake.in navcoreConfig.cmake @ONLY)
write_basic_package_version_file(navcoreConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/navcore.pc.in navcore.pc @ONLY)

install(FILES include/navcore.h TYPE INCLUDE)
install(FILES "${navcore_static_file}" ${navcore_import_file} TYPE LIB)
if(WIN32)
  install(PROGRAMS "${navcore_shared_file}" TYPE BIN)
else()
  install(PROGRAMS "${navcore_shared_file}" TYPE LIB)
endif()
install(FILES "${PROJECT_BINARY_DIR}/navcoreConfig.cmake" "${PROJECT_BINARY_DIR}/navcoreConfigVersion.cmake"
        cmake/navcoreTargets.cmake DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/navcore")
install(FILES "${PROJECT_BINARY_DIR}/navcore.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
