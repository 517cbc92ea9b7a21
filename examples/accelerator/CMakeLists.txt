cmake_minimum_required(VERSION 3.25)
project(accelerator LANGUAGES CXX)

find_package(apmu-vp 0.1 REQUIRED COMPONENTS plugin)
apmu_vp_add_plugin(accelerator plugin.cpp)
