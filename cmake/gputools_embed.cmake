# gputools_embed(target [FILES] file... [NAMESPACE name] [INCLUDE_DIRS dir...] [DEPENDS file...])
#
# Puts kernel sources, with the files that they include, or binaries into `target`. Each file gets a header and an
# object, named after it with `_` for whatever is not a letter or digit:
#
#     gputools_embed(app kernels/add.cl ${CMAKE_CURRENT_BINARY_DIR}/fft.fatbin)
#
#     #include <embedded/add_cl.hpp>
#     #include <embedded/fft_fatbin.hpp>
#     Program::from_source(device, embedded::add_cl.text, {.headers = embedded::add_cl.headers()});
#     Program::from_binary(device, embedded::fft_fatbin.bytes());
#
# `name` and `text` are constexpr string views. The bytes are exact, aligned to 16, and followed by a NUL.
#
# NAMESPACE     replaces `embedded`, as the namespace and the headers' folder (`a::b` is `a/b`).
# INCLUDE_DIRS  is where an #include is sought after the including file's own folder. Every #include that is found is
#               embedded, whatever #if is around it. One that is not found, or is named by a macro, is left to the
#               kernel's compiler.
# DEPENDS       lists included files that the build generates.
#
# A relative path is in the current source folder or, for a file that the build generates, the current binary folder.
# Call this in the folder that defines `target`. A change to a file or to one of its includes rebuilds the target.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(gputools_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE" "FILES;INCLUDE_DIRS;DEPENDS")
  set(files ${arg_UNPARSED_ARGUMENTS} ${arg_FILES})
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "gputools_embed: \"${target}\" is not a target")
  elseif("${files}" STREQUAL "")
    message(FATAL_ERROR "gputools_embed: no files are given for \"${target}\"")
  elseif(NOT DEFINED arg_NAMESPACE)
    set(arg_NAMESPACE embedded)
  elseif(NOT arg_NAMESPACE MATCHES "^[A-Za-z_][A-Za-z_0-9]*(::[A-Za-z_][A-Za-z_0-9]*)*$")
    message(FATAL_ERROR "gputools_embed: NAMESPACE \"${arg_NAMESPACE}\" is not a C++ name")
  endif()

  set(include_dirs "")
  foreach(dir IN LISTS arg_INCLUDE_DIRS)
    cmake_path(ABSOLUTE_PATH dir NORMALIZE)
    list(APPEND include_dirs "${dir}")
  endforeach()

  set(root "${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gputools_embed_file.cmake")
  string(REPLACE "::" "/" folder "${arg_NAMESPACE}")
  foreach(file IN LISTS files)
    _gputools_embed_locate("${file}" path)
    _gputools_embed_identifier("${path}" identifier)
    set(header "${root}/${folder}/${identifier}.hpp")

    get_property(earlier GLOBAL PROPERTY "gputools_embed ${header}")
    if("${earlier}" STREQUAL "${path}")
      continue()
    elseif(NOT "${earlier}" STREQUAL "")
      message(FATAL_ERROR "gputools_embed: \"${earlier}\" and \"${path}\" would both be "
                          "${arg_NAMESPACE}::${identifier}; give one of them another NAMESPACE")
    endif()
    set_property(GLOBAL PROPERTY "gputools_embed ${header}" "${path}")

    add_custom_command(
      OUTPUT "${header}"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${path}" "-DOUTPUT=${header}" "-DIDENTIFIER=${identifier}"
              "-DNAMESPACE=${arg_NAMESPACE}" "-DINCLUDE_DIRS=${include_dirs}" -P "${script}"
      DEPENDS "${path}" "${script}" ${arg_DEPENDS}
      DEPFILE "${header}.d"
      COMMENT "Embedding ${arg_NAMESPACE}::${identifier}"
      VERBATIM)
    target_sources("${target}" PRIVATE "${header}")
  endforeach()
  target_include_directories("${target}" SYSTEM PRIVATE "${root}")
endfunction()

function(_gputools_embed_locate file out)
  cmake_path(ABSOLUTE_PATH file NORMALIZE OUTPUT_VARIABLE path)
  if(IS_DIRECTORY "${path}")
    message(FATAL_ERROR "gputools_embed: \"${path}\" is a folder")
  elseif(NOT EXISTS "${path}")
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE path)
  endif()
  set(${out} "${path}" PARENT_SCOPE)
endfunction()

function(_gputools_embed_identifier path out)
  cmake_path(GET path FILENAME name)
  string(REGEX REPLACE "[^A-Za-z0-9]+" "_" identifier "${name}")
  # A name without an extension could be a keyword.
  if(NOT identifier MATCHES "^[A-Za-z]" OR NOT name MATCHES "[.]")
    string(REGEX REPLACE "^file__" "file_" identifier "file_${identifier}")
  endif()
  set(${out} "${identifier}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
