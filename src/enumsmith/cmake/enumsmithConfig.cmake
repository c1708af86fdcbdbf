# enumsmith_generate(<target> SCHEMAS <file>... [HEADERS_VAR <variable>])
#
# Generates into the build tree, and adds the sources and their include folder to the target.
# The variable gets the paths of the generated headers, for install().

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(enumsmith_FOUND FALSE)
  set(enumsmith_NOT_FOUND_MESSAGE "enumsmith needs CMake 3.20 or later")
  return()
endif()

# The program that was installed with this file comes before any other on PATH.
find_program(ENUMSMITH_EXECUTABLE enumsmith
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../../Scripts"
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT ENUMSMITH_EXECUTABLE)
  set(enumsmith_FOUND FALSE)
  set(enumsmith_NOT_FOUND_MESSAGE "put the enumsmith program on PATH, or set ENUMSMITH_EXECUTABLE")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.31)

function(enumsmith_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" HEADERS_VAR SCHEMAS)
  if(NOT TARGET "${target}" OR NOT arg_SCHEMAS OR DEFINED arg_UNPARSED_ARGUMENTS
     OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage, for a target that exists: "
      "enumsmith_generate(<target> SCHEMAS <file>... [HEADERS_VAR <variable>])")
  endif()
  set(schemas)
  foreach(schema IN LISTS arg_SCHEMAS)
    cmake_path(ABSOLUTE_PATH schema NORMALIZE)
    if(IS_DIRECTORY "${schema}")
      message(FATAL_ERROR "SCHEMAS takes files, so that the build sees each one change: ${schema}")
    endif()
    list(APPEND schemas "${schema}")
  endforeach()

  set(step "${target}_enumsmith")
  while(TARGET "${step}")
    string(APPEND step "_")
  endwhile()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${step}")

  # Any change to a schema may change its outputs, so it makes CMake list them again.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schemas})
  execute_process(COMMAND "${ENUMSMITH_EXECUTABLE}" outputs --out-dir "${folder}" ${schemas}
    OUTPUT_VARIABLE outputs OUTPUT_STRIP_TRAILING_WHITESPACE ENCODING UTF-8 RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "enumsmith cannot read the schemas of ${target}; see its errors above")
  endif()
  string(REPLACE "\n" ";" outputs "${outputs}")

  if(arg_HEADERS_VAR)
    set(headers ${outputs})
    list(FILTER headers INCLUDE REGEX "\\.(h|hh|hpp|hxx)$")
    set("${arg_HEADERS_VAR}" "${headers}" PARENT_SCOPE)
  endif()

  # Under an old policy CMP0118, a target in another folder finds only sources that exist already.
  # They start empty: if the first build left them unchanged, Ninja would run the step once more.
  foreach(output IN LISTS outputs)
    if(NOT EXISTS "${output}")
      file(REMOVE "${folder}.stamp")
      file(WRITE "${output}" "")
    endif()
  endforeach()

  # A header that is no longer an output must not go on being found.
  string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${folder}")
  file(GLOB_RECURSE leftovers "${pattern}/*")
  list(REMOVE_ITEM leftovers ${outputs})
  if(leftovers)
    file(REMOVE ${leftovers})
  endif()

  if(CMAKE_GENERATOR MATCHES "Makefiles")
    # Make does not notice a missing byproduct. A missing input with an empty rule, it does.
    foreach(output IN LISTS outputs)
      add_custom_command(OUTPUT "${output}" COMMAND "" COMMENT "")
    endforeach()
    # CMake adds each depfile to its record of the last, where a deleted style would stay for ever.
    set(record "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}.dir/compiler_depend.internal")
    set(watch DEPENDS ${outputs} COMMAND "${CMAKE_COMMAND}" -E rm -f "${record}")
  else()
    set(watch BYPRODUCTS ${outputs})
  endif()
  if(CMAKE_GENERATOR MATCHES "Makefiles|Ninja" OR CMAKE_VERSION VERSION_GREATER_EQUAL 3.21)
    list(APPEND watch DEPFILE "${folder}.d")
  endif()
  add_custom_command(OUTPUT "${folder}.stamp"
    COMMAND "${ENUMSMITH_EXECUTABLE}" generate --force --out-dir "${folder}"
            --stamp "${folder}.stamp" --depfile "${folder}.d" --bare-depfile ${schemas}
    DEPENDS "${ENUMSMITH_EXECUTABLE}" ${schemas}
    ${watch}
    COMMENT "Generating enum tables for ${target}"
    VERBATIM)
  add_custom_target("${step}" DEPENDS "${folder}.stamp")
  add_dependencies("${target}" "${step}")

  get_target_property(type "${target}" TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    foreach(output IN LISTS outputs)
      target_sources("${target}" INTERFACE "$<BUILD_INTERFACE:${output}>")
    endforeach()
    target_include_directories("${target}" INTERFACE "$<BUILD_INTERFACE:${folder}>")
  else()
    target_sources("${target}" PRIVATE ${outputs})
    target_include_directories("${target}" PUBLIC "$<BUILD_INTERFACE:${folder}>")
  endif()
endfunction()

cmake_policy(POP)
