cmake_minimum_required(VERSION 3.25)
project(event_unit LANGUAGES CXX)

find_package(apmu-vp 0.1 REQUIRED COMPONENTS plugin)
find_package(verilator REQUIRED)
apmu_vp_add_plugin(event_unit row_unit.cpp)
verilate(event_unit SOURCES row_unit.sv VERILATOR_ARGS -Wall)
