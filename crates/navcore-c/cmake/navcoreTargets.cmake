# Defines the targets, from navcore_include_dir, navcore_library_dir and navcore_runtime_dir.
set(navcore_static_file "${navcore_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}navcore_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  set(navcore_shared_file "${navcore_runtime_dir}/navcore_c.dll")
  if(MINGW)
    set(navcore_import_file "${navcore_library_dir}/libnavcore_c.dll.a")
  else()
    set(navcore_import_file "${navcore_library_dir}/navcore_c.dll.lib")
  endif()
  set(navcore_system_libraries ws2_32 userenv ntdll dbghelp)
else()
  set(navcore_shared_file "${navcore_library_dir}/libnavcore_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(navcore_system_libraries ${CMAKE_DL_LIBS} m)
  if(NOT ANDROID)
    list(PREPEND navcore_system_libraries pthread)
  endif()
endif()

if(NOT TARGET navcore::static)
  add_library(navcore::static STATIC IMPORTED GLOBAL)
  set_target_properties(navcore::static PROPERTIES
    IMPORTED_LOCATION "${navcore_static_file}"
    INTERFACE_INCLUDE_DIRECTORIES "${navcore_include_dir}"
    INTERFACE_LINK_LIBRARIES "${navcore_system_libraries}")

  add_library(navcore::shared SHARED IMPORTED GLOBAL)
  set_target_properties(navcore::shared PROPERTIES
    IMPORTED_LOCATION "${navcore_shared_file}"
    IMPORTED_IMPLIB "${navcore_import_file}"
    INTERFACE_INCLUDE_DIRECTORIES "${navcore_include_dir}")
  if(APPLE)
    set_target_properties(navcore::shared PROPERTIES IMPORTED_SONAME "@rpath/libnavcore_c.dylib")
  else()
    set_target_properties(navcore::shared PROPERTIES IMPORTED_NO_SONAME TRUE)
  endif()
endif()
