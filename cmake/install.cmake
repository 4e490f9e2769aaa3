# The installed package. It holds no absolute path, so it can be moved.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/gputools")
set(staging_dir "${PROJECT_BINARY_DIR}/package")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/gputools" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/gputools")

# Made while installing, so that installing needs no build step and never gives a stale copy.
install(CODE "
  execute_process(COMMAND [[${CMAKE_COMMAND}]] [[-DOUTPUT=${staging_dir}/gputools.hpp]]
                          -P [[${CMAKE_CURRENT_LIST_DIR}/amalgamate.cmake]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES "${staging_dir}/gputools.hpp" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

install(TARGETS gputools EXPORT gputools-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT gputools-targets NAMESPACE gputools:: DESTINATION "${package_dir}")
write_basic_package_version_file("${staging_dir}/gputools-config-version.cmake" COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/gputools-config.cmake" "${staging_dir}/gputools-config-version.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/gputools_embed.cmake" "${CMAKE_CURRENT_LIST_DIR}/gputools_embed_file.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/gputools_compiled.cmake" "${CMAKE_CURRENT_LIST_DIR}/gputools_compiled.cpp"
        DESTINATION "${package_dir}")
