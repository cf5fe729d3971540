# A project of its own: copy this folder anywhere, and point CMAKE_PREFIX_PATH at an installed Freshet.
cmake_minimum_required(VERSION 3.22)
project(own_algorithms LANGUAGES CXX)

# The engines are templates, so they are only as fast as this build makes them.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(freshet 0.1 REQUIRED)

add_executable(mine main.cpp katz.cpp widest_path.cpp)
target_link_libraries(mine PRIVATE freshet::cli)
