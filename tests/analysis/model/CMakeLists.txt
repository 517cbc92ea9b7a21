# An independent reference for the facets.
find_library(CDDGMP_LIBRARY cddgmp REQUIRED)

vp_test(cone_model_test "${CDDGMP_LIBRARY}" vp_cone_model)
