# The older way to use HIP from CMake: find_package(HIP MODULE), then hip_add_executable or hip_add_library.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

find_package(hip CONFIG QUIET PATHS "${CMAKE_CURRENT_LIST_DIR}" NO_DEFAULT_PATH)
set(HIP_ROOT_DIR "${ROSEHIP_ROOT}")
foreach(_hip_suffix "" _MAJOR _MINOR _PATCH)
  set(HIP_VERSION${_hip_suffix} "${hip_VERSION${_hip_suffix}}")
endforeach()
set(HIP_VERSION_STRING "${HIP_VERSION}")
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(HIP REQUIRED_VARS HIP_ROOT_DIR VERSION_VAR HIP_VERSION)

function(hip_include_directories)
  set_property(DIRECTORY APPEND PROPERTY ROSEHIP_INCLUDES ${ARGN})
endfunction()

# Sets `objects` to `sources` with each HIP source replaced by an object that hipcc builds.
function(rosehip_compile_sources target sources options)
  get_property(folders DIRECTORY PROPERTY ROSEHIP_INCLUDES)
  list(TRANSFORM folders PREPEND -I)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  string(JOIN " " flags ${HIP_HIPCC_FLAGS} ${HIP_CLANG_FLAGS} ${HIP_HIPCC_FLAGS_${config}} ${options})
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(defines "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")

  set(results)
  foreach(source IN LISTS sources)
    get_source_file_property(is_hip "${source}" HIP_SOURCE_PROPERTY_FORMAT)
    if(NOT is_hip AND NOT source MATCHES "\\.(cu|hip)$")
      list(APPEND results "${source}")
      continue()
    endif()
    get_filename_component(path "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    string(MD5 hash "${path}")
    set(object "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}-${name}-${hash}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND "${HIP_HIPCC_EXECUTABLE}" -fPIC ${flags} ${folders}
              "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>" "$<$<BOOL:${defines}>:-D$<JOIN:${defines},;-D>>"
              -MD -MF "${object}.d" -x hip -c "${path}" -o "${object}"
      DEPENDS "${path}"
      DEPFILE "${object}.d"
      COMMENT "Building HIP object for ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND results "${object}")
  endforeach()
  set(objects "${results}" PARENT_SCOPE)
endfunction()

function(rosehip_add_target kind target)
  set(kinds STATIC SHARED MODULE EXCLUDE_FROM_ALL)
  cmake_parse_arguments(arg "${kinds}" "" "HIPCC_OPTIONS;CLANG_OPTIONS;NVCC_OPTIONS;HCC_OPTIONS" ${ARGN})
  set(keywords)
  foreach(keyword IN LISTS kinds)
    if(arg_${keyword})
      list(APPEND keywords ${keyword})
    endif()
  endforeach()
  rosehip_compile_sources(${target} "${arg_UNPARSED_ARGUMENTS}" "${arg_HIPCC_OPTIONS};${arg_CLANG_OPTIONS}")
  cmake_language(CALL add_${kind} ${target} ${keywords} ${objects})
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  # Properties, since target_link_libraries would commit the project to one of its two signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hip::host)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES hip::host)
endfunction()

function(hip_add_executable)
  rosehip_add_target(executable ${ARGN})
endfunction()

function(hip_add_library)
  rosehip_add_target(library ${ARGN})
endfunction()

cmake_policy(POP)
