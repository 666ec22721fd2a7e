# Tests of a Decentraland scene's folder.

rayprobe_add_test(io-dcl-folder SOURCES test_dcl_folder.c LIBRARIES rayprobe-io rayprobe-test-scratch)
