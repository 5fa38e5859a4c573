# nuclear_ros_add_program(<name> [PACKAGE <crate>] [FEATURES <feature>...] [NO_DEFAULT_FEATURES] [LOCKED])
#
# Builds the binary <name> of the Cargo package in the current source folder, and installs it in
# lib/<package>, where `ros2 run` and `ros2 launch` look for it. The options are cargo's own.
# find_package(nuclear_ros) defines this function.
#
# The build is optimised unless CMAKE_BUILD_TYPE is Debug. cargo works in the build folder, or in
# CARGO_TARGET_DIR if the environment sets that. It writes only Cargo.lock to the source folder,
# and with LOCKED not even that.
function(nuclear_ros_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "NO_DEFAULT_FEATURES;LOCKED" "PACKAGE" "FEATURES")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "nuclear_ros_add_program: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml")
    message(FATAL_ERROR
      "nuclear_ros_add_program: there is no Cargo.toml in ${CMAKE_CURRENT_SOURCE_DIR}")
  endif()

  # rustup's cargo comes first: a distribution's is usually too old.
  find_program(CARGO_EXECUTABLE cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
  if(NOT CARGO_EXECUTABLE)
    message(FATAL_ERROR "cargo was not found: install Rust with rustup")
  endif()

  if(CMAKE_BUILD_TYPE STREQUAL "Debug")
    set(profile dev)
    set(profile_folder debug)
  else()
    set(profile release)
    set(profile_folder release)
  endif()

  if("$ENV{CARGO_TARGET_DIR}" STREQUAL "")
    set(target_dir "${CMAKE_CURRENT_BINARY_DIR}/cargo")
  else()
    get_filename_component(target_dir "$ENV{CARGO_TARGET_DIR}"
      ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  endif()

  # make does not hand its job server down to a custom command, and cargo would warn about that.
  set(environment --unset=MAKEFLAGS --unset=MFLAGS)
  # r2r_rcl refuses the name Kilted, but generates correct bindings from Kilted's headers.
  if("$ENV{ROS_DISTRO}" STREQUAL "kilted")
    list(APPEND environment ROS_DISTRO=jazzy)
  endif()

  list(JOIN ARG_FEATURES "," features)
  set(options "--features=${features}")
  if(ARG_PACKAGE)
    list(APPEND options --package ${ARG_PACKAGE})
  endif()
  if(ARG_NO_DEFAULT_FEATURES)
    list(APPEND options --no-default-features)
  endif()
  if(ARG_LOCKED)
    list(APPEND options --locked)
  endif()

  # The program is copied out, so that a later build in a shared target folder cannot replace
  # what --symlink-install points at.
  set(program "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}")
  add_custom_target(${name}_cargo ALL
    COMMAND "${CMAKE_COMMAND}" -E env ${environment}
      "${CARGO_EXECUTABLE}" build --quiet --bin ${name} --profile ${profile} ${options}
      --target-dir "${target_dir}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different
      "${target_dir}/${profile_folder}/${name}" "${program}"
    BYPRODUCTS "${program}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Building ${name} with cargo (${profile})"
    VERBATIM)
  install(PROGRAMS "${program}" DESTINATION "lib/${PROJECT_NAME}")
endfunction()
