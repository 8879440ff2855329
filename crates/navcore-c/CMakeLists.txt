# Builds the libraries with cargo, and installs them with the header, a CMake package and a pkg-config file.
# Another project may also take it in with add_subdirectory. Either way the targets are navcore::static and navcore::shared.
cmake_minimum_required(VERSION 3.20)
project(navcore VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(NAVCORE_BAKE "Include navBake and navRebake" OFF)
set(NAVCORE_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(NAVCORE_CARGO cargo REQUIRED HINTS "$ENV{HOME}/.cargo/bin")

set(navcore_include_dir "${PROJECT_SOURCE_DIR}/include")
set(navcore_library_dir "${NAVCORE_TARGET_DIR}/release")
set(navcore_runtime_dir "${navcore_library_dir}")
include(cmake/navcoreTargets.cmake)

add_custom_target(navcore_build ALL
  COMMAND "${NAVCORE_CARGO}" build --release --manifest-path "${PROJECT_SOURCE_DIR}/Cargo.toml"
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
