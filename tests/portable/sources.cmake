# The program that works out the hash, for each build that makes one.
set(hash_sources main.c answers.c figures.c stage.c terrain.c ../../examples/mannequin.c)
list(TRANSFORM hash_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
