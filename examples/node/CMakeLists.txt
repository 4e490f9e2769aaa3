find_program(GPUTOOLS_NODE NAMES node nodejs)
set(modules "${CMAKE_CURRENT_SOURCE_DIR}/node_modules")
find_path(GPUTOOLS_NODE_API node_api.h PATHS "${modules}/node-api-headers/include" NO_DEFAULT_PATH)
find_path(GPUTOOLS_NODE_ADDON_API napi.h PATHS "${modules}/node-addon-api" NO_DEFAULT_PATH)
if(NOT GPUTOOLS_NODE OR NOT EXISTS "${GPUTOOLS_NODE_API}" OR NOT EXISTS "${GPUTOOLS_NODE_ADDON_API}")
  gputools_skip("the node example" "nodejs and npm, and run examples/node/prepare")
  return()
endif()

# The finished package, ready for `require` or `npm pack`.
set(package "${PROJECT_BINARY_DIR}/node/gputools")

add_library(node MODULE src/addon.cpp)
gputools_target(node)
gputools_embed(node kernels/sha256.cl)
target_include_directories(node SYSTEM PRIVATE "${GPUTOOLS_NODE_API}" "${GPUTOOLS_NODE_ADDON_API}")
# Work that ends after its worker thread was terminated has nobody to report to, which must not be fatal.
target_compile_definitions(node PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
# Node unloads an addon with the last worker thread that used it, but the library's devices live until the process ends.
target_link_options(node PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>")
set_target_properties(node PROPERTIES OUTPUT_NAME gputools PREFIX "" SUFFIX .node LIBRARY_OUTPUT_DIRECTORY "${package}")

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" index.* lib/*.js README.md)
foreach(script IN LISTS scripts)
  configure_file("${script}" "${package}/${script}" COPYONLY)
endforeach()
configure_file("${PROJECT_SOURCE_DIR}/LICENSE" "${package}/LICENSE" COPYONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
file(READ package.json manifest)
string(JSON manifest REMOVE "${manifest}" scripts)
string(JSON manifest REMOVE "${manifest}" devDependencies)
file(WRITE "${package}/package.json" "${manifest}\n")
