# Each of these builds a project outside the checkout, as a user would.
if(NOT UNIX)
  return()
endif()

find_package(CUDAToolkit QUIET)
set(environment "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
if(CUDAToolkit_FOUND)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
  list(APPEND environment "CUDA_INCLUDE=${cuda_include}")
endif()

foreach(name an_installed_package_works_when_moved add_subdirectory_works_after_vendor_headers
             fetchcontent_works_before_vendor_headers the_single_header_needs_no_flag no_macro_leaks
             embedded_files_are_exact_and_follow_edits)
  add_test(NAME packaging.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${name})
  set_tests_properties(packaging.${name} PROPERTIES TIMEOUT 900 LABELS packaging ENVIRONMENT "${environment}")
endforeach()
