// Answers a file of rays on several threads, in order, as it arrives.
#pragma once

#include "commands/answers.h"
#include "rays/file.h"

// Returns the exit status. The output is the same for any number of threads.
int answer_ray_file(const query *asked, ray_file *file, unsigned thread_count);
