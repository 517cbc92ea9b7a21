cmake_minimum_required(VERSION 3.25)
project(event_source LANGUAGES CXX)

find_package(apmu-vp 0.1 REQUIRED COMPONENTS models cone)

add_executable(event_source main.cpp)
target_link_libraries(event_source PRIVATE apmu-vp::models apmu-vp::cone)
