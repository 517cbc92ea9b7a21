vp_test(vision_test vp_sim vp_scenario)

# The studies take minutes, so only check that each point resolves and builds.
file(GLOB studies CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/scenarios/sweeps/*.toml")
foreach(study IN LISTS studies)
  cmake_path(GET study STEM name)
  add_test(NAME StudyResolves.${name} COMMAND vp sweep ${name} --dry-run)
  set_tests_properties(StudyResolves.${name} PROPERTIES ENVIRONMENT "VP_CACHE_DIR=${PROJECT_BINARY_DIR}/guest-cache")
endforeach()
