cmake_minimum_required(VERSION 3.20)
project(yard LANGUAGES CXX)

find_package(navcore 0.1 REQUIRED)
add_executable(yard yard.cpp)
target_compile_features(yard PRIVATE cxx_std_17)
target_link_libraries(yard PRIVATE navcore::static)
