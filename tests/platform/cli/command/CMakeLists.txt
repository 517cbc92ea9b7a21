vp_test(command_test vp_cli)
