cmake_minimum_required(VERSION 3.16)
project(nuclear_peer CXX)

find_package(NUClear REQUIRED)
find_package(Threads REQUIRED)

# The two programs differ in one constant, so NUClear's templates are compiled once for both.
add_library(cases OBJECT main.cpp counts.cpp)
target_compile_features(cases PUBLIC cxx_std_17)
target_compile_options(cases PRIVATE -Wall -Wextra)
target_include_directories(cases PRIVATE ../../stopwatch)
target_include_directories(cases SYSTEM PRIVATE ${NUClear_INCLUDE_DIRS})
target_link_libraries(cases PUBLIC NUClear::nuclear Threads::Threads)

foreach(program nuclear nuclear_no_statistics)
  add_executable(${program} statistics.cpp)
  target_link_libraries(${program} PRIVATE cases)
endforeach()
target_compile_definitions(nuclear PRIVATE STATISTICS=true)
target_compile_definitions(nuclear_no_statistics PRIVATE STATISTICS=false)
