# enumsmith_generate(<target> HEADERS <path>... OUTPUT <header> [EMIT <item>...]
#                    [ONLY <enum>...] [THROUGH <header>...] [<option>...])
# enumsmith_generate(<target> SCHEMAS <file>... [<option>...])
#
# Generates into the build tree, and gives the target the sources and the include folders they need.
#   INSTALL_HEADERS <folder>  installs the generated headers there, each under the name that includes it
#   HEADERS_VAR <var>         gets the paths of the generated headers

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

include("${CMAKE_CURRENT_LIST_DIR}/enumsmithHeaders.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/enumsmithStep.cmake")

function(enumsmith_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS_VAR;INSTALL_HEADERS;OUTPUT"
    "SCHEMAS;HEADERS;EMIT;ONLY;THROUGH")
  if(NOT TARGET "${target}")
    _enumsmith_usage("there is no target '${target}' yet")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 extra)
    _enumsmith_usage("unexpected argument '${extra}'")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    list(GET arg_KEYWORDS_MISSING_VALUES 0 keyword)
    _enumsmith_usage("${keyword} needs a value")
  elseif(arg_SCHEMAS AND (DEFINED arg_HEADERS OR DEFINED arg_OUTPUT OR DEFINED arg_EMIT
      OR DEFINED arg_ONLY OR DEFINED arg_THROUGH))
    _enumsmith_usage("HEADERS, OUTPUT, EMIT, ONLY and THROUGH take the place of SCHEMAS, so use two calls")
  elseif(NOT arg_SCHEMAS AND NOT (arg_HEADERS AND arg_OUTPUT))
    _enumsmith_usage("give HEADERS and OUTPUT, or else SCHEMAS")
  endif()

  set(step "${target}_enumsmith")
  while(TARGET "${step}")
    string(APPEND step "_")
  endwhile()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${step}")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}.stamp")

  # Each is set, or a variable of the caller's would show through.
  foreach(name IN ITEMS schemas options outputs include_dirs paths bracketed through folders files
      absent relative inputs input_folders)
    set("${name}" "")
  endforeach()
  set(compiler_dirs ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
  if(arg_HEADERS)
    _enumsmith_scan_headers("${arg_HEADERS}" "${arg_THROUGH}" "${arg_OUTPUT}")
    _enumsmith_claim("${folder}.yaml")
    set(schemas "${folder}.yaml")
    _enumsmith_list_outputs()
  else()
    foreach(schema IN LISTS arg_SCHEMAS)
      cmake_path(ABSOLUTE_PATH schema NORMALIZE)
      if(IS_DIRECTORY "${schema}")
        message(FATAL_ERROR "SCHEMAS takes files, so that the build sees each one change: ${schema}")
      endif()
      list(APPEND schemas "${schema}")
    endforeach()
    _enumsmith_library_options(options "${target}" "${schemas}")
    _enumsmith_ask("${target}" --out-dir "${folder}" ${options} ${schemas})
  endif()
  # Any change to a schema may change its outputs, so it makes CMake list them again.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schemas})

  set(headers ${outputs})
  list(FILTER headers INCLUDE REGEX "\\.(h|hh|hpp|hxx)$")
  if(arg_HEADERS_VAR)
    set("${arg_HEADERS_VAR}" "${headers}" PARENT_SCOPE)
  endif()
  if(DEFINED arg_INSTALL_HEADERS)
    # One by one, since install(FILES) drops folders.
    foreach(header IN LISTS headers)
      cmake_path(RELATIVE_PATH header BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE name)
      cmake_path(GET name PARENT_PATH subfolder)
      install(FILES "${header}" DESTINATION "${arg_INSTALL_HEADERS}/${subfolder}")
    endforeach()
  endif()

  _enumsmith_prepare_folder("${folder}" "${stamp}" "${outputs}")
  _enumsmith_add_step("${target}" "${step}" "${folder}" "${stamp}" "${schemas}" "${options}" "${outputs}"
    "${folders}")
  get_target_property(type "${target}" TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    foreach(output IN LISTS outputs)
      target_sources("${target}" INTERFACE "$<BUILD_INTERFACE:${output}>")
    endforeach()
  else()
    target_sources("${target}" PRIVATE ${outputs})
  endif()
  # First, so that an old copy of an output among the sources is not found in its place.
  _enumsmith_include("${target}" BEFORE "${folder}")
  _enumsmith_include("${target}" AFTER ${include_dirs})

  # Later commands may still give the target sources, dependencies, include folders and a standard.
  # So the rest waits for the end of the project, and the step keeps what it will need.
  set(kept ENUMSMITH_EXECUTABLE CMAKE_CXX_STANDARD_DEFAULT PROJECT_SOURCE_DIR arg_HEADERS arg_OUTPUT
    arg_EMIT arg_ONLY arg_HEADERS_VAR arg_INSTALL_HEADERS target folder stamp headers paths bracketed
    through compiler_dirs folders files absent relative inputs input_folders)
  foreach(name IN LISTS kept)
    set_property(TARGET "${step}" PROPERTY "_enumsmith_${name}" "${${name}}")
  endforeach()
  # An imported target may be known only in this folder.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _enumsmith_keep_library_dirs ${step})")
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==] CALL _enumsmith_finish ${step} library_dirs ${kept})")
endfunction()

function(_enumsmith_finish step)
  foreach(name IN LISTS ARGN)
    get_property(value TARGET "${step}" PROPERTY "_enumsmith_${name}")
    set("${name}" "${value}")
  endforeach()
  _enumsmith_with_linked(searched "${target}" INCLUDE_DIRECTORIES)
  if(arg_HEADERS)
    _enumsmith_write_schema("${folder}.yaml" "${searched}" "${library_dirs}")
    # A wrong item is reported now, unless the build may yet write or mend a header. Until the
    # headers can be read, any file in an include folder may be one that they need.
    set(files "${paths}")
    set(absent "${searched}")
    _enumsmith_generated(made "${target}" "${step}" "${files}" "${absent};${folders}")
    _enumsmith_in_build_tree(built ${paths})
    if((made OR built) AND NOT arg_OUTPUT MATCHES "\\$header")
      _enumsmith_ask("${target}" OPTIONAL "${folder}.yaml")
    else()
      foreach(path IN LISTS paths)
        if(NOT EXISTS "${path}")
          message(FATAL_ERROR "enumsmith_generate: one of the HEADERS does not exist: ${path}")
        endif()
      endforeach()
      _enumsmith_ask("${target}" --out-dir "${folder}" "${folder}.yaml")
      if(NOT "${outputs}" STREQUAL "${headers}")
        message(FATAL_ERROR "enumsmith_generate: to list the outputs of ${arg_OUTPUT}, it must read "
          "the headers when it is called. Give ${target} its include folders and libraries first, and "
          "its C++ standard. If CMake writes one of the headers, let it do that first too.")
      endif()
    endif()
  endif()

  # With `$header`, a header that changes, comes or goes may change the list of outputs.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
  foreach(one IN LISTS input_folders)
    string(REGEX REPLACE "[][*]" "?" one "${one}")
    file(GLOB_RECURSE unused FOLLOW_SYMLINKS CONFIGURE_DEPENDS "${one}/*.h*")
  endforeach()

  foreach(header IN LISTS headers)
    cmake_path(RELATIVE_PATH header BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE name)
    foreach(one IN LISTS searched)
      _enumsmith_is_foreign(is_foreign "${one}/${name}")
      if(is_foreign)
        message(WARNING "enumsmith_generate: the output ${name} of ${target} has the name by which "
          "${one}/${name} is included, so one hides the other. Rename the output.")
      endif()
    endforeach()
  endforeach()
  if(relative AND NOT arg_INSTALL_HEADERS STREQUAL "")
    list(GET relative 0 path)
    message(WARNING "enumsmith_generate: an output of ${target} includes \"${path}\", a path that "
      "may lead nowhere once it is installed. Give the target that header's include folder, or "
      "with SCHEMAS, name it in 'include_dirs' of the 'scan'.")
  endif()

  # The step runs again if CMake itself has written a new header.
  file(CONFIGURE OUTPUT "${stamp}.headers" CONTENT "@files@" @ONLY)
  if(files)
    _enumsmith_in_build_tree(built ${paths} ${folders})
    set(is_shared FALSE)
    if(arg_HEADERS_VAR AND NOT built)
      set(is_shared TRUE)
    endif()
    _enumsmith_wait_for_headers("${target}" "${step}" "${files}" "${absent};${folders}" "${is_shared}")
  endif()
endfunction()

function(_enumsmith_usage problem)
  message(FATAL_ERROR "enumsmith_generate: ${problem}. The usage is:\n"
    "  enumsmith_generate(<target> HEADERS <path>... OUTPUT <header> [EMIT <item>...]\n"
    "                     [ONLY <enum>...] [THROUGH <header>...] [<option>...])\n"
    "  enumsmith_generate(<target> SCHEMAS <file>... [<option>...])\n"
    "The options are INSTALL_HEADERS <folder> and HEADERS_VAR <var>.")
endfunction()

# Sets these variables for the schemas among the remaining arguments:
#   outputs, include_dirs  as `enumsmith outputs` prints them
#   folders, files         what is scanned, and what was read
#   inputs, input_folders  the files and folders on which the list of outputs rests
#   absent                 where an #include looked in vain
#   relative               the headers that an output names by a path from itself
# With OPTIONAL, an error is left for the build to report, and nothing is set.
function(_enumsmith_ask target)
  cmake_parse_arguments(PARSE_ARGV 1 ask OPTIONAL "" "")
  set(quiet)
  if(ask_OPTIONAL)
    set(quiet ERROR_QUIET)
  endif()
  execute_process(COMMAND "${ENUMSMITH_EXECUTABLE}" outputs --for-cmake ${ask_UNPARSED_ARGUMENTS}
    OUTPUT_VARIABLE printed ENCODING UTF-8 RESULT_VARIABLE status ${quiet})
  if(status EQUAL 0)
    foreach(kind IN ITEMS outputs include_dirs folders files inputs input_folders absent relative)
      string(REGEX MATCHALL "\n${kind} [^\n]*" lines "\n${printed}")
      string(REPLACE "\n${kind} " "" lines "${lines}")
      set("${kind}" "${lines}" PARENT_SCOPE)
    endforeach()
  elseif(NOT ask_OPTIONAL)
    message(FATAL_ERROR "enumsmith cannot read the enums of ${target}; see its errors above")
  endif()
endfunction()

# Adds include folders for the target, and for those in this build that link to it.
function(_enumsmith_include target order)
  get_target_property(type "${target}" TYPE)
  set(scope PUBLIC)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(scope INTERFACE)
  endif()
  foreach(folder IN LISTS ARGN)
    target_include_directories("${target}" ${order} ${scope} "$<BUILD_INTERFACE:${folder}>")
  endforeach()
endfunction()

cmake_policy(POP)
