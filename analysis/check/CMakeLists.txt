find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED)
find_library(GLPK_LIBRARY glpk REQUIRED)

vp_library(vp_cone_check . vp_cone_model vp_common)
target_link_libraries(vp_cone_check PRIVATE Eigen3::Eigen Boost::headers "${GLPK_LIBRARY}")
