vp_library(vp_plugins . vp_sim vp_plugin_interface ${CMAKE_DL_LIBS})
