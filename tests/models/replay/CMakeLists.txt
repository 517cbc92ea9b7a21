vp_test(replay_test vp_replay)
