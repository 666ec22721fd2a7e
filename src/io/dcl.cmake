# The part of librayprobe-io that opens a Decentraland scene's folder.

target_sources(rayprobe-io PRIVATE
  dcl_folder.c
  dcl_folder_land.c
  dcl_folder_path.c)
