# Builds the C examples against an installed craze:
#   cmake -S examples -B build-drop -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-drop
cmake_minimum_required(VERSION 3.20)
project(drop LANGUAGES C)

find_package(craze 0.2 REQUIRED)
add_executable(drop drop.c)
target_link_libraries(drop PRIVATE craze::craze)
add_executable(hammer hammer.c)
target_link_libraries(hammer PRIVATE craze::craze)
