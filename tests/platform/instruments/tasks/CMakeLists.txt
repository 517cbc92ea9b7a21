vp_test(tasks_test vp_tasks)
add_dependencies(tasks_test vp)
