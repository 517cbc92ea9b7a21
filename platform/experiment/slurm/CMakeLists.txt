vp_library(vp_slurm . vp_experiment)
